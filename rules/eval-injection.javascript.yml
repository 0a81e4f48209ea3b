id: eval-injection
language: javascript
severity: { request: critical, any: high }
inTests: low
message: A value is run as code.
fix: Parse it as data, or look the action up in a table.
keywords: [eval, Function, runIn, Script]
safe: ^stringify$|escape|sanitiz
rule:
  any:
    - kind: call_expression
      all:
        - has:
            {
              field: function,
              regex: '^((window|global|globalThis)\.)?eval$|^\(0, ?eval\)$|^(vm\.)?runIn(New|This)?Context$',
            }
        - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
    - kind: call_expression
      all:
        - has: { field: function, regex: "^Function$" }
        - has: { field: arguments, pattern: $VALUE }
    - kind: new_expression
      all:
        - has: { field: constructor, regex: "^(Async)?Function$" }
        - has: { field: arguments, pattern: $VALUE }
    - kind: new_expression
      all:
        - has: { field: constructor, regex: '^vm\.Script$' }
        - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
examples:
  bad:
    - eval(req.body.formula)
    - eval('(' + text + ')')
    - "function f(name) { const body = `return item.${name}`; return new Function('item', body); }"
    - vm.runInNewContext(source, {})
  good:
    - eval('require')
    - Function('return this')()
    - redis.eval(script, 1, key)
    - JSON.parse(text)
