id: tls-off
language: python
severity: high
inTests: low
message: Certificates are not checked, so anyone on the way can read and change the traffic.
fix: Trust the server's certificate authority instead.
keywords: [verif, CERT_NONE, check_hostname]
rule:
  any:
    - kind: keyword_argument
      regex: ^(verify|verify_ssl)\s*=\s*False$
      inside:
        {
          kind: argument_list,
          follows: { regex: "(?i)get|post|put|patch|delete|head|request|client|session|connect" },
        }
    - kind: assignment
      regex: ^\S+\.((verify|check_hostname)\s*=\s*False|verify_mode\s*=\s*ssl\.CERT_NONE)$
    - kind: attribute
      regex: ^ssl\._create_unverified_context$
examples:
  bad:
    - requests.get(url, verify=False)
    - context.verify_mode = ssl.CERT_NONE
    - ssl._create_unverified_context()
  good:
    - requests.get(url, verify="ca.pem")
