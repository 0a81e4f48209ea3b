id: path-traversal
language: python
severity: { request: high, built: medium }
inTests: low
message: A value is built into a file path, and may lead out of its folder.
fix: Take only its base name, or check that the resolved path stays inside the folder.
safe: ^base(name)?$|secure_filename|sanitiz|safe
trusted: dir(ectory)?$|folder$|root$|path$
keywords: [open(, send_file, FileResponse, os.remove]
rule:
  kind: call
  all:
    - has: { field: function, regex: '^(open|send_file|FileResponse|os\.remove)$' }
    - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
examples:
  bad:
    - open(os.path.join(UPLOADS, request.args.get("name")))
  good:
    - open(os.path.join(UPLOADS, secure_filename(request.args["name"])))
    - open(name)
