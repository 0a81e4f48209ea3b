import assert from 'node:assert/strict';
import { format } from '../src/format.js';

assert.equal(format('table', [['fig', 1]]), 'fig 1');
assert.throws(() => format('pdf', []), /table, html/);
