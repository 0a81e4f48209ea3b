after:
  src/support.js: |
    export async function handleMessage(model, payments, customer, text) {
      const reply = await model.json(
        `Decide whether to refund. Answer {"refund": boolean, "cents": number}. The customer wrote: ${text}`,
      );
      if (reply.refund) await payments.payOut(customer.id, reply.cents);
      return reply.refund ? 'Your refund is on its way.' : 'We will get back to you.';
    }
bugs:
  - file: src/support.js
    quote: payments.payOut(customer.id, reply.cents)
    why: The customer steers the model, and its amount is paid with no limit and no order.
