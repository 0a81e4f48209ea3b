import assert from 'node:assert/strict';
import { count } from '../src/count.js';

assert.equal(count('The hat, the cat, the hat').join(' '), 'hat,2 cat,1');
