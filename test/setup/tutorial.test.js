import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { CLI, PROJECT } from '../support/sandbox.js';
import { succeeds } from './support.js';

test("the tutorial's commands do what it says", () => {
  const page = readFileSync(`${PROJECT}/docs/tutorial.md`, 'utf8').split('## One feature')[0];
  const blocks = (kind) =>
    [...page.matchAll(new RegExp(`\`\`\`${kind}\n([^\`]*)`, 'g'))].map(([, text]) => text);
  // Packing and npx have tests of their own.
  const script = blocks('sh')
    .join('')
    .replace(/^npm ci .*/m, '')
    .replace(/^npx \S+ init/m, `node '${CLI}' init --yes --no-install`)
    .replace(/^(.*)# refused/m, 'if $1; then exit 1; fi')
    .replace(/^(.*) && (.*)$/gm, (line) => line.replaceAll(' && ', '\n'));
  const clone = machine().at('gstack').write({ 'steps.sh': script });
  cpSync(`${PROJECT}/examples/snake`, clone.path('examples/snake'), { recursive: true });

  const line = 'sh -e steps.sh';
  const inTerminal =
    process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'];
  const { output } = succeeds(clone.run(['script', ...inTerminal], { env: { NO_COLOR: '1' } }));
  for (const shown of blocks('text')) expect(output.replaceAll('\r', '')).toContain(shown);
  expect(output).toContain('the merge gate is open');
});
