import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

const output = execFileSync(process.execPath, ['src/main.js', '--top', '1'], { input: 'hat cat hat' });
assert.equal(output.toString(), 'hat 2\n');
