import { lines } from '../../support/project.js';

/** Like the guided profile: small changes need no review, unless they alter a check. */
export const GUIDED = {
  stages: {
    review: { scan: { uses: 'scan' }, review: { role: 'review' } },
    test: { unit: { run: 'npm test --silent' } },
  },
  gates: {
    commit: { require: ['scan', { check: 'review', when: 'change.lines > 20 || change.altersChecks' }] },
    push: { require: ['unit'] },
    merge: { waivable: ['unit'] },
  },
};

export const FILES = {
  'package.json': { name: 'app', scripts: { test: 'node test.js' }, dependencies: { pad: '1.0.0' } },
  'sum.js': 'exports.sum = (a, b) => a + b;\n',
  'test.js': "const assert = require('node:assert');\nassert.equal(require('./sum.js').sum(1, 2), 3);\n",
  'notes.txt': lines(60),
};

/** Too large for the small-change lane. */
export const LARGE = { 'feature.txt': lines(30) };
export const BROKEN = { 'sum.js': 'exports.sum = (a, b) => a - b;\n' };
