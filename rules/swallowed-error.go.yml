id: swallowed-error
language: go
severity: medium
inTests: low
message: An error is dropped without a word.
fix: Handle it, or say in a comment why it does not matter.
keywords: [err != nil]
rule:
  kind: if_statement
  all:
    - has: { field: condition, regex: "^err != nil$" }
    - has: { field: consequence, regex: '^\{\s*\}$' }
examples:
  bad:
    - func f() { if err := save(); err != nil {} }
  good:
    - func f() { if err := save(); err != nil { panic(err) } }
