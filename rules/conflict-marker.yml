id: conflict-marker
severity: high
message: A merge conflict is left unresolved.
fix: Resolve it, and remove its markers.
keywords: ["<<<<<<< ", ">>>>>>> "]
ignore: ["**/fixtures/**", "**/testdata/**", "*.snap", "*.patch", "*.diff"]
# From an opening marker to its closing one, so that a conflict is one finding; or either marker alone.
regex: ^<{7} (?!SEARCH)\S.*(?:(?:\r?\n(?![<>]{7} ).*){0,2000}\r?\n>{7} .*)?|^>{7} (?!REPLACE)[^\s>].*
examples:
  bad:
    - "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"
    - "b\n>>>>>>> main\n"
  good:
    - "Title\n=======\n"
    - A conflict starts with `<<<<<<< HEAD`.
