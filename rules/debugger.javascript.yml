id: debugger
language: javascript
severity: high
message: A breakpoint is left in the code.
fix: Remove it.
keywords: [debugger]
ignore: ["**/fixtures/**"]
rule: { kind: debugger_statement }
examples:
  bad:
    - function f() { debugger; }
  good:
    - log('debugger attached')
