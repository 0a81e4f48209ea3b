# SQL text with a value between its quotes, wherever it goes: it is often returned, or handed to a helper.
id: sql-injection
language: go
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
  any:
    - { kind: binary_expression }
    - { kind: call_expression, has: { field: function, regex: ^fmt\.Sprintf$ } }
  regex: (?i)([=<>]|like|(in|values)\s*\()\s*'%*(%[sv]|["`]\s*\+)
  not:
    any:
      - inside: { kind: binary_expression }
      - inside:
          {
            kind: argument_list,
            inside:
              {
                has:
                  {
                    field: function,
                    regex: '(?i)(log\w*|debug|info|warn\w*|error\w*|exception|print\w*|trace)$',
                  },
              },
          }
examples:
  bad:
    - func f(id string) Filter { return exists("from files where owner = '" + id + "'") }
    - func f(id string) string { return fmt.Sprintf("SELECT * FROM t WHERE id = '%s'", id) }
  good:
    - func f(id string) { log.Println("SELECT * FROM t WHERE id = '" + id + "'") }
    - func f(n int) string { return "SELECT * FROM t WHERE id = '" + strconv.Itoa(n) + "'" }
