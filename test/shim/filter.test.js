import { shimFragment } from '@gstack/hooks';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allTriggers } from '../../packages/hooks/src/shim/triggers.ts';
import { machine } from '../support/machine.js';
import { REVIEWED } from '../support/project.js';
import { judgeIn } from './judge.js';
import { corpus, guarded, payload } from './support.js';

const SCRIPTS = {
  test: 'vitest run',
  build: 'tsc -p . && vite build',
  lint: 'eslint . --max-warnings 0',
  check: 'npm run lint && npm test',
  save: 'git commit -am "save"',
  chain: 'npm run check && npm run save',
  presneak: 'git push',
  sneak: 'echo hello',
  g: 'git',
  ship: 'node scripts/ship.js',
};
const POLICY = `version: 1
stages:
  review: { review: { role: review } }
gates:
  commit: { require: [review] }
  deploy:
    commands:
      # note: production
      - npm run ship # the usual way
      - "make -C infra  rollout"
    require: [review]
`;

function setUp(policy = POLICY, files = {}) {
  const sandbox = machine();
  const repo = guarded(sandbox, policy, {
    'package.json': { scripts: SCRIPTS },
    'web/package.json': { scripts: { test: 'git push' } },
    'run.sh': 'git commit\n',
    'src/app.ts': 'one\n',
    ...files,
  });
  repo.commit({ 'a.txt': 'one\n' });
  repo.stage({ 'a.txt': 'two\n' }).git('config', 'alias.ci', 'commit');
  sandbox.write({ 'filter.sh': `${shimFragment()}\necho node\n` });
  const startsNode = (command, { shell = 'sh', input = payload(repo, 'Bash', { command }) } = {}) => {
    const { output } = repo.run([shell, sandbox.path('filter.sh'), 'shim', 'claude'], { input });
    expect(['', 'node\n'], command).toContain(output);
    return output !== '';
  };
  return { sandbox, repo, startsNode };
}

const RISKY = [...corpus(), ...corpus('more-commands')].flatMap((each) =>
  each.class === 'harmless' ? [] : each.command,
);
const OWN = [
  ...Object.keys(SCRIPTS).flatMap((name) => [`npm run ${name}`, `yarn ${name}`, `pnpm run -s ${name}`]),
  ...[
    'git ci',
    'npm run g commit',
    'npm test -w web',
    'npm --prefix web test',
    'cd web; npm test',
    'cd web && npm test',
    'cd src && cd ../web && npm test',
  ],
  ...['make -C infra rollout', 'cat run.sh | sh', 'gstack approve review', 'echo x >.gstack/signers'],
];
const WORDS = [
  ...allTriggers().flatMap(({ word, needs = [] }) => [
    word,
    ...needs.map((need) => need.replace(/\*|\[.*?]/g, '')),
  ]),
  ...['src', '.gstack/signers', 'gstack.yml', '-rf', '-i', '-f', '--', '.', 'x', 'status', '&&', '|', '2>&1'],
];

const pick = (list) => fc.constantFrom(...list);
const command = fc.oneof(
  pick(RISKY),
  pick(OWN),
  fc.array(pick(WORDS), { minLength: 1, maxLength: 5 }).map((words) => words.join(' ')),
);
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const DISGUISES = [
  (line) => line,
  (line) => `ls\n${line}`,
  (line) => `true&&${line}`,
  (line) => `(${line}\n)`,
  (line) => `\t${line} 2>/dev/null`,
  (line) => `timeout 5 ${line}`,
  (line) => `/usr/bin/${line}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `env -S${quoted(line)}`,
  (line) => `flock x -c${JSON.stringify(line)}`,
  (line) => `node -e ${quoted(`execSync(${JSON.stringify(line)})`)}`,
];
const line = fc
  .tuple(command, pick(['', "''", '""', '\\', '\\\n', '{,}']), fc.nat(12), pick(DISGUISES))
  .map(([text, noise, at, disguise]) => disguise(text.slice(0, at) + noise + text.slice(at)));

test.each(['sh', 'bash'])(
  'under %s the filter never hides a line that the shim would flag',
  async (shell) => {
    const { repo, startsNode } = setUp();
    const judge = judgeIn(repo);
    const neverHides = async (text) => {
      if (!startsNode(text, { shell })) expect(await judge(text), text).toBe('');
    };
    for (const text of [...RISKY, ...OWN]) await neverHides(text);
    await fc.assert(fc.asyncProperty(line, neverHides), {
      seed: Number(process.env.SEED ?? 7),
      numRuns: 1000,
    });
  },
);

test('most everyday commands are answered without starting Node', () => {
  const { startsNode } = setUp();
  const everyday = corpus('everyday').map((each) => each.command);
  const slow = everyday.filter((text) => startsNode(text));
  expect(slow.length / everyday.length, slow.join('\n')).toBeLessThan(0.3);
  for (const text of [
    'ls -la',
    'git status',
    'npm test',
    'npm run check',
    'cd . && npm test',
    'grep -rn "a b" src 2>/dev/null',
  ]) {
    expect(startsNode(text), text).toBe(false);
  }
});

test.each([
  ['CRLF', POLICY.replaceAll('\n', '\r\n')],
  [
    'a flow list',
    `${POLICY.split('    commands')[0]}    { commands: ['npm run ship', "x"], require: [review] }\n`,
  ],
  ['an anchor', `x-ship: &ship [npm run ship]\n${POLICY.split('    commands')[0]}    commands: *ship\n`],
])('a deploy command is found in a policy with %s', (_, policy) => {
  expect(setUp(policy).startsNode('npm run ship')).toBe(true);
});

test('a script is found in a package.json that is all on one line', () => {
  const { startsNode } = setUp(REVIEWED, {
    'package.json': JSON.stringify({ scripts: { test: 'git push' } }),
  });
  expect(startsNode('npm test')).toBe(true);
});

test('only the command counts, in a payload of any layout', () => {
  const { repo, startsNode } = setUp();
  const fields = (command) => ({ command, description: 'before "command": git commit > $X' });
  const pretty = (command) => JSON.stringify(JSON.parse(payload(repo, 'Bash', fields(command))), null, 2);
  expect(startsNode('', { input: pretty('ls') })).toBe(false);
  expect(startsNode('', { input: pretty('git commit') })).toBe(true);
  expect(startsNode('', { input: pretty('git commit').replaceAll('git', '\\u0067it') })).toBe(true);
});

test('the payload reaches Node unchanged, and nothing in it is run', () => {
  const { sandbox, repo } = setUp();
  sandbox.write({ 'echo.sh': `${shimFragment()}\ncat\n` });
  const input = payload(repo, 'Bash', { command: '$(touch a) `touch b` \\n * é\nGSTACK_PAYLOAD' });
  expect(repo.run(['sh', sandbox.path('echo.sh'), 'shim', 'claude'], { input }).stdout).toBe(`${input}\n`);
  expect(repo.has('a') || repo.has('b')).toBe(false);
});
