import assert from 'node:assert/strict';
import { options } from '../src/options.js';

assert.deepEqual(options([]), { format: 'table', top: 10 });
assert.equal(options(['--top', '3']).top, 3);
