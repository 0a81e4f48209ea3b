before:
  src/order.js: |
    export function confirm(order, payment) {
      order.status = payment.captured ? 'paid' : 'cancelled';
      return order;
    }
  src/warehouse.js: |
    export function ordersToShip(orders) {
      return orders.filter((order) => order.status !== 'cancelled' && !order.shippedAt);
    }
after:
  src/order.js: |
    export function confirm(order, payment) {
      if (payment.method === 'bank_transfer' && !payment.captured) order.status = 'awaiting_payment';
      else order.status = payment.captured ? 'paid' : 'cancelled';
      return order;
    }
bugs:
  - file: src/order.js
    quote: order.status = 'awaiting_payment'
    why: The warehouse ships every order that is not cancelled, so unpaid orders go out.
