# SQL text with a value between its quotes, wherever it goes: it is often returned, or handed to a helper.
id: sql-injection
language: javascript
severity: { request: critical, built: high }
inTests: low
message: A value is built into SQL text.
fix: Pass the value as a parameter of the query.
text: >-
  \b(select\s.*\sfrom\s|from\s+[\w."`]+\s+where\s|insert\s+into\s.*\bvalues|update\s+[\w."`]+\s+set\s)
safe: escape|quote|sanitiz|placeholder|^ident|literal
trusted: placeholders?$|(^|_)table$|table_?name$|schema(_?name)?$|columns$|clauses?$
keywords: [FROM, from, INTO, into, UPDATE, update]
rule:
  pattern: $VALUE
  any: [{ kind: template_string }, { kind: binary_expression }]
  regex: (?i)([=<>]|like|(in|values)\s*\()\s*'%?(\$\{|["`]\s*\+)
  not:
    any:
      - inside: { any: [{ kind: binary_expression }, { kind: call_expression }] }
      - inside:
          kind: arguments
          inside:
            any:
              - has:
                  {
                    field: function,
                    regex: '(?i)(log\w*|debug|info|warn\w*|error\w*|exception|print\w*|trace)$',
                  }
              - has: { field: constructor, regex: Error$ }
examples:
  bad:
    - "function byName(name) { return `SELECT * FROM users WHERE name = '${name}'`; }"
    - run("UPDATE t SET a = '" + a + "'")
  good:
    - "console.log(`SELECT * FROM users WHERE name = '${name}'`)"
    - "throw new Error(`SELECT a FROM t WHERE b = '${b}' failed`)"
    - "sql`SELECT * FROM users WHERE name = '${name}'`"
    - "run(`SELECT * FROM users WHERE name = '${escape(name)}'`)"
    - "show(`Select one from the list, such as '${name}'`)"
