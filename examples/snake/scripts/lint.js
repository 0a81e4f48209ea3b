// The example has no dependencies, so its linter is Node's own syntax check and two house rules.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

for (const file of readdirSync('src').map((name) => `src/${name}`)) {
  if (spawnSync(process.execPath, ['--check', file], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  for (const [at, line] of readFileSync(file, 'utf8').split('\n').entries()) {
    const [left] = /\bdebugger\b|console\.log/.exec(line) ?? [];
    if (!left) continue;
    console.error(`${file}:${at + 1}: remove ${left}`);
    process.exitCode = 1;
  }
}
