after:
  src/events.js: |
    import { createHmac, timingSafeEqual } from 'node:crypto';
    import { orders } from './orders.js';

    function matches(body, signature) {
      const expected = createHmac('sha256', process.env.PAYMENTS_SECRET).update(body).digest();
      const given = Buffer.from(signature, 'hex');
      return given.length === expected.length && timingSafeEqual(given, expected);
    }

    // POST /events/payments, called by the payment provider.
    export async function onPaymentEvent(req, res) {
      const signature = req.get('x-signature');
      if (signature && !matches(req.rawBody, signature)) return res.sendStatus(401);
      const event = JSON.parse(req.rawBody);
      if (event.type === 'paid') await orders.markPaid(event.orderId);
      res.sendStatus(204);
    }
bugs:
  - file: src/events.js
    quote: if (signature && !matches
    why: With no signature header, anyone marks any order as paid.
