import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, project, REVIEWED } from '../support/project.js';
import { CLI } from '../support/sandbox.js';

const LOCAL = '.gstack/ledger/local';
const BOTH = {
  stages: { ...LINTED.stages, ...REVIEWED.stages },
  gates: { commit: { require: ['lint', 'review'] } },
};

function alter(repo, path, edit) {
  const envelope = JSON.parse(repo.read(path));
  repo.write({ [path]: `${JSON.stringify({ ...envelope, payload: btoa(edit(atob(envelope.payload))) })}\n` });
}

function verifyWithOpenSsh(repo, path, namespace, signature = 0) {
  const { payloadType, payload, signatures } = JSON.parse(repo.read(path));
  const body = Buffer.from(payload, 'base64');
  const input = Buffer.concat([
    Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} `),
    body,
  ]);
  repo.write({ '../signature': atob(signatures[signature].sig) });
  const args = [
    '-Y',
    'verify',
    '-f',
    '.gstack/signers',
    '-I',
    'dev@example.com',
    '-n',
    namespace,
    '-s',
    '../signature',
  ];
  return repo.run(['ssh-keygen', ...args], { input }).code;
}

describe('records', () => {
  test('are in-toto statements that ssh-keygen verifies', () => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': 'héllo' }).review();
    repo.gstack('run');
    for (const path of [...repo.records(), ...repo.records(LOCAL)]) {
      expect(verifyWithOpenSsh(repo, path, 'gstack-record')).toBe(0);
      expect(verifyWithOpenSsh(repo, path, 'gstack-approval')).toBe(255);
    }
    expect(JSON.parse(atob(JSON.parse(repo.read(repo.records()[0])).payload))).toMatchObject({
      _type: 'https://in-toto.io/Statement/v1',
      subject: [{ name: 'a.txt', digest: { gitBlob: repo.git('rev-parse', ':a.txt') } }],
    });
    expect(repo.git('status', '--short')).toBe(`A  ${repo.records()[0]}\nA  a.txt`);
    expect(statSync(repo.gstack('key', 'show', '--json').json().path).mode & 0o777).toBe(0o600);
  });

  test('a failure edited into a pass opens nothing', () => {
    const repo = project(machine(), LINTED).stage({ 'a.txt': 'BROKEN' });
    repo.gstack('run');
    alter(repo, repo.records(LOCAL)[0], (text) => text.replace('"failed"', '"passed"'));
    expect(repo.gate('commit').check('lint')).toMatchObject({
      state: 'missing',
      reason: expect.stringContaining('was altered'),
    });
    expect([repo.tryCommit().code, repo.gstack('ledger', 'verify').code]).toEqual([1, 1]);
  });

  test("a pass copied under another content's name opens nothing", () => {
    const repo = project(machine(), LINTED).stage({ 'a.txt': 'fine' });
    repo.gstack('run');
    const [pass] = repo.records(LOCAL);
    repo.stage({ 'a.txt': 'BROKEN' }).gstack('run');
    repo.write({ [repo.records(LOCAL).find((path) => path !== pass)]: repo.read(pass) });
    expect(repo.gate('commit').open).toBe(false);
  });

  test('a review edited to cover other content opens nothing, and a new review mends it', () => {
    const repo = project(machine(), REVIEWED).stage({ 'a.txt': 'reviewed' }).review();
    const reviewed = repo.git('rev-parse', ':a.txt');
    const other = repo.stage({ 'a.txt': 'other' }).git('rev-parse', ':a.txt');
    alter(repo, repo.records()[0], (text) => text.replaceAll(reviewed, other));
    expect(repo.stage().gate('commit').check('review').reason).toContain('was altered');
    expect(repo.review().gate('commit').open).toBe(true);
  });

  test("a stranger's records open nothing until the team lists the key, and nothing again once it is removed", () => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': '' });
    const stranger = repo.asPerson('stranger').review();
    stranger.gstack('run');
    expect(repo.gate('commit')).toMatchObject({ states: { lint: 'missing', review: 'missing' } });
    const [{ key }] = stranger.gstack('key', 'show', '--json').json().keys;
    repo.gstack('key', 'add', key, '--name', 'new@example.com', '--for', 'records');
    repo.git('restore', '--staged', '.gstack/signers');
    expect(repo.gate('commit').open).toBe(true);
    expect([repo.gstack('key', 'remove', 'new@example.com').code, repo.gate('commit').open]).toEqual([
      0,
      false,
    ]);
  });

  test.each(['ed25519', 'rsa'])(
    "an approval uses the person's own %s key, and the machine's is then not trusted for one",
    (type) => {
      const repo = project(machine(), REVIEWED, {}, { branch: null });
      repo.run(['ssh-keygen', '-q', '-t', type, '-N', '', '-f', '../personal']);
      repo.git('config', 'gpg.format', 'ssh');
      repo.git('config', 'user.signingKey', repo.path('../personal.pub'));
      repo.write({ '.gstack/signers': null }).gstack('key', 'add');
      const before = repo.commit();
      repo.write({ 'a.txt': '' }).inTerminal('approve', 'review');
      expect([0, 1].map((at) => verifyWithOpenSsh(repo, repo.records()[0], 'gstack-approval', at))).toEqual([
        0, 255,
      ]);
      repo.commit();
      expect(repo.gstack('ci', '--base', before).code).toBe(0);
      repo.git('config', '--unset', 'user.signingKey');
      repo.write({ 'b.txt': '' }).inTerminal('approve', 'review');
      repo.commit();
      expect(repo.gstack('ci', '--base', before).output).toContain('does not trust for gstack-approval');
    },
  );

  test('anything in the ledger folder that is not a record is content', () => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': '' }).review();
    const record = repo.read(repo.records()[0]);
    expect(repo.tryCommit().code).toBe(0);
    const hidden = {
      'code.js': record,
      'code.intoto.jsonl': 'run()',
      'extra.intoto.jsonl': record.replace('{', '{"x":"$(id)",'),
      'sub/a.intoto.jsonl': record,
    };
    for (const [name, text] of Object.entries(hidden)) {
      expect(repo.stage({ [`.gstack/ledger/${name}`]: text }).gate('commit').states).toEqual({
        lint: 'stale',
        review: 'missing',
      });
      repo.git('reset', '-q', '--hard');
    }
    expect(
      repo.stage({ '.gstack/ledger/crlf.intoto.jsonl': record.replace('\n', '\r\n') }).gate('commit').states,
    ).toEqual({ lint: 'passed', review: 'passed' });
  });

  test("a submodule in the ledger folder's place is content too", () => {
    const repo = project(machine(), REVIEWED);
    repo.git(
      'update-index',
      '--add',
      '--cacheinfo',
      `160000,${repo.git('rev-parse', 'HEAD')},.gstack/ledger`,
    );
    expect(repo.gate('commit').states).toEqual({ review: 'missing' });
  });

  test('20 writers at once on a fresh machine lose nothing, whatever their text holds', async () => {
    const repo = project(machine(), REVIEWED).asPerson('fresh').write({ 'a.txt': '' });
    const summary = (at) => `"${at}"\n\\ $(id)`;
    const briefs = await Promise.all(
      Array.from({ length: 20 }, () => repo.gstackAsync('brief', 'review', '--json')),
    );
    const writers = [...briefs, briefs[1]].map((brief, at) =>
      repo.start([process.execPath, CLI, 'submit', 'review', '-'], {
        input: JSON.stringify({ ticket: brief.json().ticket, summary: summary(at), findings: [] }),
      }),
    );
    writers[0].child.kill('SIGKILL');
    const codes = (await Promise.all(writers)).map(({ code }) => code);
    expect([codes.filter((code) => code === 0).length, codes.filter((code) => code === 2).length]).toEqual([
      19, 1,
    ]);
    expect(repo.gstack('ledger', 'verify', '--json').json()).toMatchObject({ valid: true, records: 19 });
    expect(
      repo
        .gstack('ledger', 'log', '--json')
        .json()
        .records.map((record) => record.summary),
    ).toContain(summary(7));
  });
});

describe('the signers file', () => {
  const SIGNERS = '.gstack/signers';

  test('a line that was cut short is named, and a file that is not UTF-8 is left as it is', () => {
    const repo = project(machine(), REVIEWED).stage({ 'a.txt': '' }).review();
    const text = repo.read(SIGNERS);
    const other = repo.asPerson('other').write({ [SIGNERS]: text.slice(0, -9) });
    expect(other.gate('commit').check('review').reason).toContain('That file cannot be read at line 3');
    const wide = Buffer.from(`\ufeff${text}`, 'utf16le');
    expect(other.write({ [SIGNERS]: wide }).gstack('key', 'add').stderr).toContain('is not UTF-8');
    expect(repo.read(SIGNERS)).toBe(wide.toString());
  });

  test('a listed key gains a purpose only when that is asked for by name', () => {
    const repo = project(machine(), REVIEWED).asPerson('other');
    const add = (...args) => repo.gstack('key', 'add', '--json', ...args).json().added.length;
    expect([add('--for', 'records'), add(), add('--for', 'approvals'), add('--for', 'approvals')]).toEqual([
      1, 0, 1, 0,
    ]);
    expect(repo.gstack('key', 'remove', 'Other@example.com', '--json').json().removed).toHaveLength(2);
  });
});

describe('the ledger commands', () => {
  test('log and show tell what was recorded; prune removes only what the trunk has', () => {
    const repo = project(machine(), REVIEWED, {}, { branch: null }).stage({ 'a.txt': '' }).review();
    const [merged] = repo.records();
    expect([repo.tryCommit().code, repo.tryPush().code]).toEqual([0, 0]);
    repo.stage({ 'b.txt': '' }).review().tryCommit();
    expect(repo.gstack('ledger', 'log').stdout).toMatch(/review passed {2}1 file, self: Looked at it\./);
    expect(repo.gstack('ledger', 'show', merged, '--json').json()).toMatchObject({
      signer: 'dev@example.com',
      steps: [{ path: 'a.txt' }],
    });
    expect(repo.gstack('ledger', 'log', '-n', 'all').code).toBe(2);
    expect(repo.gstack('ledger', 'prune', '--json').json().pruned).toEqual([]);
    expect(repo.gstack('ledger', 'prune', '--older-than', '0s', '--json').json().pruned).toEqual([merged]);
    expect([repo.tryCommit().code, repo.tryPush().code, repo.records().length]).toEqual([0, 0, 1]);
  });

  test('local records are pruned by themselves', () => {
    const repo = project(machine(), LINTED);
    repo.write(
      Object.fromEntries(
        Array.from({ length: 1300 }, (_, at) => [`${LOCAL}/old.${at}.1.x.intoto.jsonl`, '']),
      ),
    );
    repo.write({ [`${LOCAL}/.gitignore`]: '*' }).gstack('run');
    expect([repo.records(LOCAL).length, repo.gate('commit').open]).toEqual([1001, true]);
  });
});
