id: swallowed-error
language: python
severity: medium
inTests: low
message: An error is dropped without a word.
fix: Handle it, or say in a comment why it does not matter.
keywords: [except]
rule:
  kind: except_clause
  regex: ^except(\s+(Base)?Exception(\s+as\s+\w+)?)?:\s*(pass|\.\.\.)$
examples:
  bad:
    - "try:\n    save()\nexcept Exception:\n    pass\n"
  good:
    - "try:\n    save()\nexcept FileNotFoundError:\n    pass\n"
