before:
  app/mail.py: |
    def send_receipt(smtp, order):
        smtp.send([order.email], render(order))
after:
  app/mail.py: |
    def send_receipt(smtp, order, recipients=[]):
        recipients.append(order.email)
        smtp.send(recipients, render(order))
  app/checkout.py: |
    from .mail import send_receipt


    def finish(smtp, order):
        if order.company:
            send_receipt(smtp, order, [order.company.billing_email])
        else:
            send_receipt(smtp, order)
bugs:
  - file: app/mail.py
    quote: recipients=[]
    why: The default list is shared, so each receipt also goes to all earlier customers.
