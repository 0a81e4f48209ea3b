id: sql-injection
language: javascript
severity: { request: critical, built: high }
inTests: low
message: A value is built into SQL text.
fix: Pass the value as a parameter of the query.
text: >-
  \b(select\b.*\bfrom|insert\b.*\binto|update\b.*\bset|delete\s+from|(drop|alter|create|truncate)\s+(table|database|user|index)|where|order\s+by)\b|^\W*select\s|^[\w.\s]+(=|<|>|\slike)\s*["'%]*$
safe: escape|quote|sanitiz|placeholder|^ident|literal
trusted: placeholders?$|(^|_)table$|table_?name$|schema(_?name)?$|columns$|clauses?$
keywords:
  [
    query,
    Query,
    Sql,
    exec,
    raw,
    Raw,
    prepare,
    unsafe,
    literal,
    .run(,
    .all(,
    .get(,
    .each(,
    .any(,
    .one(,
    .none(,
  ]
rule:
  kind: call_expression
  all:
    - has:
        field: function
        regex: (^|\.)\$?(query\w*|\w+Query|\w+Sql|execute\w*|exec|raw|\w+Raw|\w*RawUnsafe|unsafe|prepare|literal)$|(?i:db|database|conn|connection|sqlite|client)\.(run|all|get|each|any|one|none)$
    - has:
        field: arguments
        kind: arguments
        has: { nthChild: 1, pattern: $VALUE }
examples:
  bad:
    - db.query(`SELECT * FROM users WHERE id = ${id}`)
    - db.query("SELECT * FROM users WHERE name = '" + req.query.name + "'", done)
    - "function find(name) { const sql = `SELECT 1 FROM t WHERE a = '${name}'`; return pool.query(sql); }"
    - "function find(a) { let sql = 'SELECT * FROM t'; if (a) sql += ' WHERE a = ' + a; db.all(sql); }"
    - prisma.$queryRawUnsafe<User[]>(`DELETE FROM t WHERE id = ${id}`)
    - "client.query({ text: `UPDATE t SET a = ${a}` })"
    - knex('t').whereRaw(`name = '${name}'`)
    - "async function f(id) { await db.query<Row>(`SELECT a FROM t WHERE id = ${id}`); }"
    - "function f(id) { if (cache.has(id)) return; db.query(`SELECT a FROM t WHERE id = ${id}`); }"
    - db.query(`SELECT a FROM t WHERE id = ${quoteId}`)
    - db.query(`SELECT a FROM t WHERE id = ${user.ID}`)
  good:
    - db.query(`SELECT a FROM ${Tables.USERS} WHERE state = '${process.env.STATE}'`)
    - db.query('SELECT * FROM users WHERE id = $1', [id])
    - "client.query({ text: 'SELECT a FROM t WHERE id = $1', values: [id] })"
    - db.query(sql`SELECT * FROM users WHERE id = ${id}`)
    - prisma.$queryRaw`SELECT * FROM users WHERE id = ${id}`
    - "const name = 'users'; db.query(`SELECT * FROM ${name}`)"
    - "db.query(`SELECT * FROM t WHERE id IN (${ids.map(() => '?').join(',')})`, ids)"
    - "db.query(`SELECT * FROM t WHERE id IN (${ids.map((_, i) => `$${i + 1}`).join()})`, ids)"
    - db.query(`SELECT * FROM t LIMIT ${Number(req.query.limit)}`)
    - "const order = { new: 'id DESC', old: 'id' }; db.query(`SELECT * FROM t ORDER BY ${order[req.query.by]}`)"
    - "function f(by) { if (!SORTS.includes(by)) throw bad; db.query(`SELECT * FROM t ORDER BY ${by}`); }"
    - "function f(a) { const and = []; if (a) and.push('a = ?'); db.query(`SELECT 1 FROM t WHERE ${and.join(' AND ')}`); }"
    - document.querySelector(`select[name=${name}]`)
    - raw(`<template id="${id}"></template><script>a=${b}`)
    - pattern.exec(`${a} and ${b}`)
