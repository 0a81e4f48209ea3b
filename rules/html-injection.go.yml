id: html-injection
language: go
severity: { request: critical, built: high, any: medium }
inTests: low
message: A value goes into HTML without being escaped.
fix: Let html/template escape it.
safe: escape|^esc$|sanitiz|encode|purify|clean|^render|html$
trusted: html$|markup$|svg$|^icon$|^count$
keywords: [template.HTML(]
rule:
  kind: call_expression
  all:
    - has: { field: function, regex: '^template\.HTML$' }
    - has: { field: arguments, pattern: $VALUE }
examples:
  bad:
    - func f(name string) any { return template.HTML("<b>" + name + "</b>") }
  good:
    - func f(name string) any { return template.HTML("<b>" + html.EscapeString(name) + "</b>") }
