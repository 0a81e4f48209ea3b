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
  # Behind a setting that says so, it is the user's own choice, as in `rejectUnauthorized: !insecure`.
  not:
    inside:
      stopBy: end
      field: consequence
      has:
        {
          field: condition,
          regex: '(?i)^\(?[\w.?]*(unsafe|insecure|self_?signed|(ignore|skip)_?(tls|ssl|cert|verif))\w*\)?$',
        }
examples:
  bad:
    - "new https.Agent({ rejectUnauthorized: false })"
    - process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0'
    - "if (options.insecure) warn(); else agent = new Agent({ rejectUnauthorized: false });"
    - "if (!options.insecure) agent = new Agent({ rejectUnauthorized: false });"
  good:
    - "if (options.insecure) { agent = new Agent({ rejectUnauthorized: false }); }"
    - "new https.Agent({ ca, rejectUnauthorized: true })"
    - "// rejectUnauthorized: false"
