import assert from 'node:assert/strict';
import { words } from '../src/words.js';

assert.deepEqual(words("It's café time. It's TIME!"), ["it's", 'café', 'time', "it's", 'time']);
