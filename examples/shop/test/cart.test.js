import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatPrice, totalOf } from '../src/cart.js';

test('adds up the cart', () => {
  assert.equal(formatPrice(totalOf(['assam', 'sencha', 'assam'])), '$21.00');
});
