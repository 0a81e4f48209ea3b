// The agent shim beside cc-safety-net. Each is started as a host starts it: `sh -c`, with the payload on stdin.
import { join } from 'node:path';
import { callHook, guarded, payload } from '../test/shim/support.js';
import { LINTED } from '../test/support/project.js';
import { Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, installPeers, target } from './harness.mjs';

const peer = join(installPeers('shim-peers', ['cc-safety-net@2.4.5']), '.bin/cc-safety-net');
const sandbox = new Sandbox();
const sources = Array.from({ length: 200 }, (_, at) => [`src/file-${at}.js`, `export const n = ${at};\n`]);
const repo = guarded(
  sandbox,
  {
    stages: { ...LINTED.stages, review: { review: { role: 'review' } } },
    gates: { commit: { require: ['lint', 'review'] } },
  },
  { ...Object.fromEntries(sources), 'package.json': { scripts: { test: 'vitest run' } } },
);
repo.stage({ 'src/file-0.js': 'export const n = -1;\n' }).review();
expectCode(repo.gstack('run', 'lint'));

const CASES = [
  ['ls -la', 15],
  ['git status', 15],
  ['npm test', 15],
  ['git commit -m x', 1],
  ['git add -A && git commit -m x', 1],
  ['git push origin HEAD', 1],
  ['rm -rf dist', 1],
  ["sed -i 's/a/b/' src/file-1.js", 1],
];

try {
  for (const [command, atLeast] of CASES) {
    const input = payload(
      repo,
      'Bash',
      { command },
      { hook_event_name: 'PreToolUse', permission_mode: 'default' },
    );
    const times = await compare(
      `Shim on \`${command}\``,
      {
        gstack: { run: () => expectCode(callHook(repo, input)) },
        'cc-safety-net': { run: () => expectCode(repo.sh(`exec "${peer}" hook --claude-code`, { input })) },
        'empty sh': { run: () => repo.sh(':', { input }) },
      },
      21,
    );
    target('times faster', times['cc-safety-net'] / times.gstack, { atLeast });
  }
} finally {
  sandbox.remove();
}
