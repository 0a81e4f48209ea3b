id: debugger
language: python
severity: high
message: A breakpoint is left in the code.
fix: Remove it.
keywords: [breakpoint(, set_trace(]
ignore: ["**/fixtures/**"]
rule: { kind: call, regex: '^(breakpoint|(i?pdb|pudb)\.set_trace)\(\)$' }
examples:
  bad:
    - breakpoint()
    - import pdb; pdb.set_trace()
  good:
    - layout.breakpoint(600)
