id: sql-injection
language: python
severity: { request: critical, built: high }
inTests: low
message: A value is built into SQL text.
fix: Pass the value as a parameter of the query.
text: >-
  \b(select\b.*\bfrom|insert\b.*\binto|update\b.*\bset|delete\s+from|(drop|alter|create|truncate)\s+(table|database|user|index)|where|order\s+by)\b|^\W*select\s|^[\w.\s]+(=|<|>|\slike)\s*["'%]*$
safe: escape|quote|sanitiz|placeholder|^ident|literal
trusted: placeholders?$|(^|_)table$|table_?name$|schema(_?name)?$|columns$|clauses?$
keywords: [execute, raw, Raw, read_sql, fetch, query, .select]
rule:
  kind: call
  all:
    - has:
        {
          field: function,
          regex: '(^|\.)(execute\w*|exec_driver_sql|raw|RawSQL|read_sql\w*|fetch(row|val)?|query|select\w*)$',
        }
    - has:
        field: arguments
        any:
          - has:
              { kind: keyword_argument, regex: '^(sql|query|statement|stmt|operation)\s*=', pattern: $VALUE }
          - has: { nthChild: 1, pattern: $VALUE }
examples:
  bad:
    - cursor.execute(f"SELECT * FROM users WHERE id = {user_id}")
    - cursor.execute("SELECT * FROM users WHERE name = '%s'" % name)
    - session.execute(text("DELETE FROM t WHERE id = {}".format(key)))
    - |
      def find(name):
          sql = "SELECT * FROM users WHERE name = '" + name + "'"
          return db.execute(sql)
    - engine.query(name=name, sql=f"SELECT * FROM t WHERE id = {key}")
  good:
    - cursor.execute("SELECT * FROM users WHERE id = %s", (user_id,))
    - cursor.execute(f"SELECT * FROM {TABLE} LIMIT {int(limit)}")
    - |
      marks = ",".join("?" for _ in ids)
      cursor.execute(f"SELECT * FROM t WHERE id IN ({marks})", ids)
