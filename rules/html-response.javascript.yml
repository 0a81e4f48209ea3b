id: html-injection
language: javascript
severity: { request: critical, built: high }
inTests: low
message: A value goes into HTML without being escaped.
fix: Escape it, or use a template engine that does.
safe: escape|^esc$|sanitiz|encode|purify|clean|^render|html$
trusted: html$|markup$|svg$|^icon$|^count$
text: <\/?[a-z]
keywords: [.send(, .end(, .write(]
rule:
  kind: call_expression
  all:
    - has: { field: function, regex: '^(res|response|reply)\b(?s:.*)\.(send|end|write)$' }
    - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
examples:
  bad:
    - res.send(`<h1>Hello ${req.query.name}</h1>`)
    - "function page(res, name) { const body = '<p>' + name + '</p>'; res.status(200).end(body); }"
  good:
    - res.send(`<h1>Hello ${escapeHtml(req.query.name)}</h1>`)
    - "res.send({ name: req.query.name })"
