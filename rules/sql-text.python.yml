# SQL text with a value between its quotes, wherever it goes: it is often returned, or handed to a helper.
id: sql-injection
language: python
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
    - { kind: string }
    - { kind: concatenated_string }
    - { kind: binary_operator }
    - { kind: call, has: { field: function, regex: '\.format$' } }
  regex: (?i)([=<>]|like|(in|values)\s*\()\s*'%*(\{|%s|"\s*\+)
  not:
    any:
      - inside: { any: [{ kind: binary_operator }, { kind: concatenated_string }] }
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
    - |
      def by_name(name):
          return f"SELECT * FROM users WHERE name = '{name}'"
    - run("SELECT * FROM users WHERE name = '%s'" % name)
    - run("SELECT * FROM users WHERE name LIKE '%{}%'".format(name))
  good:
    - logger.debug(f"SELECT * FROM users WHERE name = '{name}'")
    - run("SELECT * FROM users WHERE name = %s", name)
