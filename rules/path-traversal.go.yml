id: path-traversal
language: go
severity: { request: high, built: medium }
inTests: low
message: A value is built into a file path, and may lead out of its folder.
fix: Take only its base name, or check that the resolved path stays inside the folder.
safe: ^base(name)?$|secure_filename|sanitiz|safe
trusted: dir(ectory)?$|folder$|root$|path$
keywords: [os.Open, ReadFile, WriteFile, os.Create, os.Remove]
rule:
  kind: call_expression
  all:
    - has:
        {
          field: function,
          regex: '^(os|ioutil)\.(Open|OpenFile|ReadFile|WriteFile|Create|Remove|RemoveAll)$',
        }
    - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
examples:
  bad:
    - |
      func get(r *http.Request) {
        name := r.URL.Query().Get("name")
        os.ReadFile(filepath.Join(top, name))
      }
  good:
    - func get(r *http.Request) { os.ReadFile(filepath.Join(top, filepath.Base(r.FormValue("name")))) }
