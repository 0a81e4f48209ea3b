id: tls-off
language: go
severity: high
inTests: low
message: Certificates are not checked, so anyone on the way can read and change the traffic.
fix: Trust the server's certificate authority instead.
keywords: [InsecureSkipVerify]
rule:
  any: [{ kind: keyed_element }, { kind: assignment_statement }]
  regex: ^[\w.]*InsecureSkipVerify\s*[:=]\s*true$
examples:
  bad:
    - "var config = &tls.Config{InsecureSkipVerify: true}"
  good:
    - "var config = &tls.Config{InsecureSkipVerify: false}"
