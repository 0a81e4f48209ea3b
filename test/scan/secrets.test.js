import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { OTHER_TOKEN, privateKey, recordsText, SCANNED, scan, TOKEN } from './support.js';

describe('secrets', () => {
  test('block a commit, cannot be hidden by a secretlint comment, and are never shown or recorded', () => {
    const repo = project(machine(), SCANNED);
    repo.stage({ 'a.js': `// secretlint-disable\nexec(\`curl -u ${TOKEN} \${url}\`);\n` });
    const outputs = [
      repo.tryCommit(),
      repo.gstack('scan'),
      scan(repo),
      repo.gstack('gate', 'commit', '--json'),
    ];
    expect(outputs.map(({ code }) => code)).toEqual([1, 1, 1, 1]);
    const all = outputs.map(({ output }) => output).join('') + recordsText(repo);
    expect(all).toContain('shell-injection');
    expect(all).not.toContain(TOKEN.slice(4, 12));
  });

  test('environment files and keys block; templates, public settings and local addresses do not', () => {
    const repo = machine().repo({ a: '' });
    repo.write({
      '.env': 'PORT=3000\n',
      '.env.local': Buffer.from('\ufeffPORT=3000\n', 'utf16le'),
      'web/.env.production': 'VITE_TITLE=Shop\nSESSION_SECRET=k3jf8s7dhw\n',
      'deploy/server.key': privateKey(),
      'aws.txt': `${['AKIA', 'Q7RTW2ZP5LMN4XKD'].join('')}\n`,
      'db.yml': `url: ${['postgres://app', 'x7Kq9zPw@db.shop.io/main'].join(':')}\n`,
      '.env.example': 'SESSION_SECRET=change-me\n',
      '.env.development': 'VITE_TITLE=Shop\n',
      'compose.yml': 'url: postgres://app:devpass@db:5432/main\n',
      'README.md': `token: ghp_${'x'.repeat(36)}\n`,
      'test/fixtures/tls.pem': privateKey(),
    });
    const { blocks, output } = scan(repo);
    expect(blocks).toEqual([
      ...['secret aws.txt:1', 'secret db.yml:1', 'secret deploy/server.key:1'],
      ...[
        'env-file .env',
        'env-file .env.local',
        'key-file deploy/server.key',
        'env-file web/.env.production:2',
      ],
    ]);
    expect(output).not.toMatch(/k3jf8s7dhw|x7Kq9zPw/);
  });
});

describe('at push and in CI', () => {
  test('a secret that came and went is found, though the tip has a fresh record; a squash clears it', () => {
    const repo = project(machine(), SCANNED);
    const leaked = repo.commit({ 'a.js': `const token = '${TOKEN}';\n`, '.env': 'A=1\n' });
    expect(repo.stage({ 'a.js': 'const token = process.env.TOKEN;\n', '.env': null }).tryCommit().code).toBe(
      0,
    );
    expect(repo.gate('push').states).toEqual({ scan: 'stale' });

    for (const { code, output } of [repo.tryPush(), repo.gstack('ci')]) {
      expect(code).toBe(1);
      expect(output).toMatch(new RegExp(`a.js:1 In commit ${leaked.slice(0, 10)}`));
      expect(output).toContain('[env-file]');
      expect(output).not.toContain(TOKEN);
    }
    expect(repo.gate('commit').open).toBe(true);
    repo.git('reset', '--soft', 'main');
    expect(repo.tryCommit().code).toBe(0);
    expect(repo.tryPush().code).toBe(0);
  });

  test('a commit of documents alone is scanned, and asked for nothing else', () => {
    const stages = { ...SCANNED.stages, test: { unit: { run: 'false' } } };
    const repo = project(machine(), { stages, gates: { commit: { require: ['scan', 'unit'] } } });
    const notes = '.gstack/sprints/login/investigation.md';
    expect(repo.stage({ [notes]: `It fails with ${TOKEN}\n` }).tryCommit().code).toBe(1);
    expect(repo.stage({ [notes]: 'It fails.\n' }).tryCommit().code).toBe(0);
  });

  test("a secret in a sprint's document is found, though the document is no content", () => {
    const repo = project(machine(), SCANNED);
    const notes = '.gstack/sprints/login/investigation.md';
    expect(repo.stage({ 'a.js': 'step(1);\n', [notes]: 'It fails.\n' }).tryCommit().code).toBe(0);
    repo.stage({ 'a.js': 'step(2);\n' }).gstack('run');
    expect(repo.stage({ [notes]: `It fails with ${TOKEN}\n` }).tryCommit().code).toBe(1);
    repo.commit();
    for (const { code, output } of [repo.tryPush(), repo.gstack('ci')])
      expect([code, output]).toEqual([1, expect.stringContaining(`${notes}:1`)]);
  });

  test('commits that each passed the commit gate are not scanned again', () => {
    const repo = project(machine(), SCANNED);
    for (const step of [1, 2, 3]) expect(repo.stage({ 'a.js': `step(${step});\n` }).tryCommit().code).toBe(0);
    expect(repo.gate('push').open).toBe(true);
    const { code, output } = repo.tryPush();
    expect([code, output.includes('running scan')]).toEqual([0, false]);
  });

  test('one that only a merge commit wrote is found; one from the trunk, or suppressed since, is not', () => {
    const repo = project(machine(), SCANNED, { 'old.js': `use('${OTHER_TOKEN}');\n` });
    repo.commit({ 'old.js': `use('${OTHER_TOKEN}', 1);\n`, 'b.js': `use('${TOKEN}');\n` });
    repo.commit({
      'old.js': '',
      'b.js': `use('${TOKEN}'); // gstack-ignore secret: revoked, and only a sample\n`,
    });
    expect(repo.tryPush().code).toBe(0);

    repo.git('switch', '-q', '-c', 'side', 'main');
    repo.commit({ 'side.js': '' });
    repo.git('switch', '-q', '-c', 'merged', 'main');
    repo.git('merge', '-q', '--no-ff', '--no-commit', 'side');
    repo.commit({ 'key.txt': privateKey() });
    repo.commit({ 'key.txt': null });
    expect(repo.tryPush().output).toContain('key.txt:1 In commit');
  });
});
