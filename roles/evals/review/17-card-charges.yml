before:
  billing/charge.py: |
    import requests


    def charge(api, customer, cents):
        reply = requests.post(f"{api}/charges", json={"customer": customer, "cents": cents}, timeout=5)
        reply.raise_for_status()
        return reply.json()["id"]
after:
  billing/charge.py: |
    import requests


    def charge(api, customer, cents):
        for attempt in range(3):
            try:
                reply = requests.post(f"{api}/charges", json={"customer": customer, "cents": cents}, timeout=5)
            except requests.Timeout:
                if attempt == 2:
                    raise
                continue
            reply.raise_for_status()
            return reply.json()["id"]
bugs:
  - file: billing/charge.py
    quote: "except requests.Timeout:"
    why: A charge that timed out may have gone through, and is repeated with no idempotency key.
