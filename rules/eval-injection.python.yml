id: eval-injection
language: python
severity: { request: critical, any: high }
inTests: low
message: A value is run as code.
fix: Parse it as data, or look the action up in a table.
keywords: [eval(, exec(]
safe: ^repr$|sanitiz
rule:
  kind: call
  all:
    - has: { field: function, regex: "^(eval|exec)$" }
    - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
examples:
  bad:
    - eval(request.args["formula"])
    - exec(f"import {name}")
  good:
    - ast.literal_eval(text)
    - model.eval()
    - eval("1 + 1")
