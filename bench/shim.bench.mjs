// The agent shim beside cc-safety-net. Each is started as a host starts it: `sh -c`, with the payload on stdin.
import { join } from 'node:path';
import { installed } from '../test/shim/installed.js';
import { LINTED } from '../test/support/project.js';
import { Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, installPeers, target } from './harness.mjs';

const peer = join(installPeers('shim-peers', ['cc-safety-net@2.4.5']), '.bin/cc-safety-net');
const sandbox = new Sandbox();
const sources = Array.from({ length: 200 }, (_, at) => [`src/file-${at}.js`, `export const n = ${at};\n`]);
const repo = installed(
  sandbox,
  {
    stages: { ...LINTED.stages, review: { review: { role: 'review' } } },
    gates: { commit: { require: ['lint', 'review'] } },
  },
  { files: Object.fromEntries(sources) },
);
// A policy as long as one that `init` writes, with a deploy command for the launcher to look for.
const comments = '# What must pass before work is committed, pushed, merged or deployed.\n'.repeat(25);
repo.commit({
  'gstack.yml': `${comments}${repo.read('gstack.yml')}  deploy:\n    commands: [npm run deploy]\n`,
});
repo.git('push', '-q', '--no-verify', 'origin', 'HEAD:main');
repo.stage({ 'src/file-0.js': 'export const n = -1;\n' }).review();
expectCode(repo.gstack('run', 'lint'));

const hook = JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0].command;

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
    const input = JSON.stringify({
      session_id: 's1',
      cwd: repo.dir,
      permission_mode: 'default',
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command },
    });
    const times = await compare(
      `Shim on \`${command}\``,
      {
        gstack: { run: () => expectCode(repo.sh(hook, { input })) },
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
