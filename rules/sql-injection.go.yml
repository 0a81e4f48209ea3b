id: sql-injection
language: go
severity: { request: critical, built: high }
inTests: low
message: A value is built into SQL text.
fix: Pass the value as a parameter of the query.
text: >-
  \b(select\b.*\bfrom|insert\b.*\binto|update\b.*\bset|delete\s+from|(drop|alter|create|truncate)\s+(table|database|user|index)|where|order\s+by)\b|^\W*select\s|^[\w.\s]+(=|<|>|\slike)\s*["'%]*$
safe: escape|quote|sanitiz|placeholder|^ident|literal
trusted: placeholders?$|(^|_)table$|table_?name$|schema(_?name)?$|columns$|clauses?$
keywords: [.Query, .Exec, .Raw(, .Prepare, .Where(]
rule:
  kind: call_expression
  any:
    - all:
        - has: { field: function, regex: '\.(Query(Row)?x?|Exec|Raw|Prepare|Where)$' }
        - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE, not: { regex: "^ctx$" } } }
    - all:
        - has: { field: function, regex: '\.(Query(Row)?x?|Exec|Prepare)(Context)?$' }
        - has: { field: arguments, has: { nthChild: 1, regex: "(?i)ctx|context" } }
        - has: { field: arguments, has: { nthChild: 2, pattern: $VALUE } }
examples:
  bad:
    - func f(id string) { db.Query("SELECT * FROM t WHERE id = " + id) }
    - |
      func f(id string) {
        q := fmt.Sprintf("SELECT * FROM t WHERE id = %s", id)
        db.QueryRowContext(ctx, q)
      }
  good:
    - func f(id string) { db.Query("SELECT * FROM t WHERE id = $1", id) }
    - func f(n int) { db.Query("SELECT * FROM t LIMIT " + strconv.Itoa(n)) }
    - |
      const base = "SELECT * FROM t"
      func f() { db.QueryContext(ctx, base + " WHERE a = ?", a) }
