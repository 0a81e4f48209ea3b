id: shell-injection
language: go
severity: { request: critical, built: high, any: medium }
inTests: low
inScripts: medium
message: A value goes into a shell command.
fix: Start the program with a list of arguments, and no shell.
safe: escape|quote|sanitiz
keywords: [exec.Command]
rule:
  kind: call_expression
  all:
    - has: { field: function, regex: '^exec\.Command(Context)?$' }
    - has:
        field: arguments
        regex: '"([\w/]*/)?(sh|bash|zsh|cmd)",\s*"(-c|/[cC])"'
        has: { nthChild: { position: 1, reverse: true }, pattern: $VALUE }
examples:
  bad:
    - func f(host string) { exec.Command("sh", "-c", "ping "+host).Run() }
  good:
    - func f(host string) { exec.Command("ping", host).Run() }
    - func f() { exec.Command("sh", "-c", "make test").Run() }
