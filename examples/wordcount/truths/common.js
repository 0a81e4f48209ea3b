import assert from 'node:assert/strict';
import { withoutCommon } from '../src/common.js';

assert.deepEqual(withoutCommon(['the', 'cat', 'and', 'a', 'hat']), ['cat', 'hat']);
