import assert from 'node:assert/strict';
import { table } from '../src/table.js';

assert.equal(table(Object.entries({ apple: 2, fig: 1 })), 'apple 2\nfig   1');
