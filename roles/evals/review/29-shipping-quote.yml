before:
  src/quote.js: |
    export function quoteCents(weightKg, distanceKm) {
      return 300 + Math.ceil(weightKg) * 120 + Math.ceil(distanceKm / 100) * 40;
    }
  src/cart.js: |
    import { quoteCents } from './quote.js';

    export const cartShipping = (cart) => quoteCents(cart.weightKg, cart.distanceKm);
  src/returns.js: |
    import { quoteCents } from './quote.js';

    export const returnFee = (item) => quoteCents(item.weightKg, item.distanceKm);
after:
  src/quote.js: |
    export function quoteCents({ weightKg, distanceKm, express = false }) {
      const cents = 300 + Math.ceil(weightKg) * 120 + Math.ceil(distanceKm / 100) * 40;
      return express ? cents * 2 : cents;
    }
  src/cart.js: |
    import { quoteCents } from './quote.js';

    export const cartShipping = (cart) => quoteCents(cart);
bugs:
  - file: src/quote.js
    quote: export function quoteCents({
    why: returns.js still passes two numbers, so every return fee is NaN.
