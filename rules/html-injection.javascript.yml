id: html-injection
language: javascript
severity: { request: critical, built: high, any: medium }
inTests: low
message: A value goes into HTML without being escaped.
fix: Set it as text, or escape it first.
safe: escape|^esc$|sanitiz|encode|purify|clean|^render|html$
trusted: html$|markup$|svg$|^icon$|^count$
keywords: [HTML, document.write, .html(]
rule:
  any:
    - any: [{ kind: assignment_expression }, { kind: augmented_assignment_expression }]
      all:
        - has: { field: left, regex: '\.(inner|outer)HTML$' }
        - has: { field: right, pattern: $VALUE }
    - pattern: $ELEMENT.insertAdjacentHTML($WHERE, $VALUE)
    - pattern: document.write($VALUE)
    - pattern: $JQUERY($$$).html($VALUE)
    - kind: pair
      all:
        - has: { field: key, regex: "^__html$" }
        - has: { field: value, pattern: $VALUE }
examples:
  bad:
    - list.innerHTML = `<li>${name}</li>`
    - "function show(name) { const row = '<td>' + name; body.insertAdjacentHTML('beforeend', row); }"
    - box.innerHTML = location.hash
    - { file: a.tsx, text: "const a = <p dangerouslySetInnerHTML={{ __html: comment.body }} />" }
    - box.innerHTML = `<b>${account}</b>`
    - box.innerHTML = '<b>' + unescape(name)
  good:
    - list.innerHTML = ''
    - list.innerHTML = `<li>${escapeHtml(name)}</li>`
    - list.innerHTML = DOMPurify.sanitize(text)
    - item.textContent = name
