id: path-traversal
language: javascript
severity: { request: high, built: medium }
inTests: low
message: A value is built into a file path, and may lead out of its folder.
fix: Take only its base name, or check that the resolved path stays inside the folder.
safe: ^base(name)?$|secure_filename|sanitiz|safe
trusted: dir(ectory)?$|folder$|root$|path$
keywords: [File, Stream, unlink, readdir, .rm, download]
rule:
  kind: call_expression
  all:
    - has:
        field: function
        regex: (^|\.)((read|write|append)File|create(Read|Write)Stream|unlink|readdir|sendFile)(Sync)?$|^fs\.(promises\.)?rm(Sync)?$|^res\.download$
    - has:
        field: arguments
        not: { has: { kind: object, regex: '\broot\b' } }
        has: { nthChild: 1, pattern: $VALUE }
examples:
  bad:
    - fs.readFile(path.join(uploads, req.params.name), done)
    - "function get(req) { const { name } = req.query; const file = `/data/${name}`; return readFileSync(file); }"
  good:
    - fs.readFile(path.join(uploads, path.basename(req.params.name)), done)
    - "res.sendFile(req.params.name, { root: uploads })"
    - readFileSync(path.join(folder, name))
    - "function get(req) { const file = path.resolve(top, req.query.f); if (!file.startsWith(top)) return; readFile(file); }"
