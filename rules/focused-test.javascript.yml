id: focused-test
language: javascript
severity: high
message: A focused test turns the other tests off.
fix: Remove the focus.
keywords: [.only, fit(, fdescribe(]
rule:
  any:
    - kind: member_expression
      regex: ^(describe|it|test|suite|context|specify|bench)(\.\w+)*\.only$
      precedes: { regex: "^[(.]" }
    - kind: identifier
      regex: ^(fit|fdescribe)$
      precedes:
        {
          kind: arguments,
          regex: '^\(\s*[''"`]',
          has: { any: [{ kind: arrow_function }, { kind: function_expression }] },
        }
examples:
  bad:
    - it.only('adds', () => {})
    - test.describe.only('cart', () => {})
    - test.only.each([1])('adds', () => {})
    - fit('adds', () => {})
  good:
    - it('says it.only', () => {})
    - if (test.only) skip()
    - fit(points)
