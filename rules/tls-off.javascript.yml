id: tls-off
language: javascript
severity: high
inTests: low
message: Certificates are not checked, so anyone on the way can read and change the traffic.
fix: Trust the server's certificate authority instead.
keywords: [rejectUnauthorized, strictSSL, NODE_TLS_REJECT_UNAUTHORIZED]
rule:
  any: [{ kind: pair }, { kind: assignment_expression }]
  regex: ^[\w.'"\[]*((rejectUnauthorized|strictSSL)\W*[:=]\s*false|NODE_TLS_REJECT_UNAUTHORIZED\W*[:=]\s*.?0.?)$
examples:
  bad:
    - "new https.Agent({ rejectUnauthorized: false })"
    - process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0'
  good:
    - "new https.Agent({ ca, rejectUnauthorized: true })"
    - "// rejectUnauthorized: false"
