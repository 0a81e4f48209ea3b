// retro and `ledger verify` on large histories. RETRO_REPO=<a clone> also compares retro with plain git there.
import { createPrivateKey } from 'node:crypto';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { buildSync } from 'esbuild';
import { plainCounts, retroCounts } from '../test/release/plain-git.js';
import { lines, project, REVIEWED } from '../test/support/project.js';
import { Folder, PROJECT, Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, target } from './harness.mjs';
import { importCommits } from './history.mjs';

const START_S = Date.UTC(2025, 0, 1) / 1000;
const ROUNDS = Number(process.env.ROUNDS ?? 3);

/** The most that gstack and its children hold at once, in MB, shared pages counted for each. */
async function peakMemory(repo, ...args) {
  const run = repo.gstackAsync(...args);
  let peak = 0;
  while (run.child.exitCode === null) {
    const listed = await repo.start(['ps', '-A', '-o', 'pid=,ppid=,rss=']);
    const all = listed.stdout
      .trim()
      .split('\n')
      .map((row) => row.trim().split(/\s+/).map(Number));
    const own = all.filter(([pid, parent]) => pid === run.child.pid || parent === run.child.pid);
    peak = Math.max(
      peak,
      own.reduce((sum, [, , rss]) => sum + rss, 0),
    );
  }
  expectCode(await run);
  return peak / 1024;
}

/** A repository that takes long to make is kept under .tools/. */
async function kept(sandbox, name, make) {
  const folder = join(PROJECT, '.tools/reflect', name);
  if (!existsSync(join(folder, '.git/done'))) {
    rmSync(folder, { recursive: true, force: true });
    cpSync((await make()).write({ '.git/done': '' }).path('.git'), join(folder, '.git'), { recursive: true });
  }
  return new Folder(folder, sandbox.env);
}

function busyYear(sandbox) {
  const commits = Array.from({ length: 50_000 }, (_, at) => {
    const file = (n) => [
      `src/m${(at * n) % 47}/f${(at * n) % 43}.js`,
      lines(30, { [at % 30]: `edit ${at}` }),
    ];
    const message = `${at % 4 ? 'feat' : 'fix'}: ${at}`;
    return {
      files: Object.fromEntries([1, 7].map(file)),
      message,
      author: at % 200,
      time: START_S + at * 630,
    };
  });
  return importCommits(sandbox.repo(undefined, 'busy'), commits);
}

/** 10,000 reviewed files, each with a record of its own, and none pruned. */
async function longLedger(sandbox, perCommit) {
  const repo = project(sandbox, REVIEWED, {}, { name: `ledger-${perCommit}`, remote: false, branch: null });
  const outfile = sandbox.path('signing.cjs');
  const contents = ['ledger/envelope', 'ledger/sshsig', 'git/objects']
    .map((file) => `export * from './${file}.ts';`)
    .join('');
  buildSync({
    stdin: { contents, resolveDir: join(PROJECT, 'packages/core/src') },
    outfile,
    bundle: true,
    platform: 'node',
    logLevel: 'error',
  });
  const { sealEnvelope, signSsh, encodePublicKey, objectId } = (await import(outfile)).default;
  const jwk = JSON.parse(sandbox.read('home/.config/gstack/key.json'));
  const [secret, publicKey] = [
    createPrivateKey({ format: 'jwk', key: jwk }),
    encodePublicKey(Buffer.from(jwk.x, 'base64url')),
  ];
  const signer = { publicKey, sign: (message, purpose) => signSsh(message, purpose, secret, publicKey) };
  const [{ id, path, trusted, ...model }] = repo
    .write({ 'a.txt': 'a\n' })
    .review()
    .gstack('ledger', 'log', '--json')
    .json().records;

  const reviewedFile = (n) => {
    const [path, text] = [`src/m${n % 100}/f${n}.js`, lines(30, { 1: `file ${n}` })];
    const to = `100644:${objectId({ objectFormat: 'sha1' }, 'blob', Buffer.from(text))}`;
    const record = sealEnvelope({ ...model, steps: [{ path, from: '', to, how: 'self' }] }, [signer]);
    return [
      [path, text],
      [`.gstack/ledger/review.${20260101000000 + n}.${to.slice(7, 19)}.intoto.jsonl`, record],
    ];
  };
  const commits = Array.from({ length: 10_000 / perCommit }, (_, at) => {
    const files = Array.from({ length: perCommit }, (_, n) => reviewedFile(at * perCommit + n));
    return { files: Object.fromEntries(files.flat()), message: `feat: ${at}`, time: START_S + at };
  });
  return importCommits(repo, commits, `from ${repo.git('rev-parse', 'main')}\n`);
}

async function timeRetro(repo) {
  const retro = ['retro', '--json', '--since', '1y', '--until', '2026-01-01T00:00Z'];
  const log = [
    'git',
    'log',
    '--numstat',
    '-M',
    '--format=%H %P %aN %aE %aI %ct %s %(trailers)',
    '--since=2024-01-01',
  ];
  const times = await compare(
    'retro of a year with 50,000 commits',
    {
      'git log --numstat': { run: () => expectCode(repo.run(log)) },
      'gstack retro': { run: () => expectCode(repo.gstack(...retro)) },
    },
    ROUNDS,
  );
  target('retro / git log', times['gstack retro'] / times['git log --numstat'], { atMost: 1.5 });
  target('peak MB, with its git processes', await peakMemory(repo, ...retro), { atMost: 300 });
}

async function timeVerify(repo, commits) {
  const run = () => {
    const { stdout, stderr } = expectCode(repo.gstack('ledger', 'verify', 'main'));
    if (!stdout.includes('10000 of 10000')) throw new Error(stdout + stderr);
  };
  const times = await compare(
    `10,000 records in ${commits} commits`,
    { 'gstack ledger verify': { run } },
    ROUNDS,
  );
  target('seconds', times['gstack ledger verify'] / 1000, { atMost: 5 });
}

function agreement(repo) {
  const last = new Date(repo.git('log', '-1', '--format=%cI')).getUTCFullYear();
  let periods = 0;
  for (let year = last; year > last - 20; year--) {
    const TZ = ['UTC', 'America/Los_Angeles', 'Asia/Kolkata', 'Pacific/Auckland'][year % 4];
    const figures = expectCode(
      repo
        .at('.', { TZ })
        .gstack('retro', '--json', '--since', `${year}-01-01`, '--until', `${year + 1}-01-01`),
    ).json();
    if (!isDeepStrictEqual(retroCounts(figures), plainCounts(repo, figures.since, figures.until)))
      throw new Error(`retro and git differ in ${year}`);
    periods += Number(figures.commits > 0);
  }
  console.log(`\nretro agrees with git in each of ${periods} years of ${repo.dir}`);
}

const sandbox = new Sandbox();
try {
  await timeRetro(await kept(sandbox, 'busy', () => busyYear(sandbox)));
  for (const perCommit of [100, 5])
    await timeVerify(
      await kept(sandbox, `ledger-${perCommit}`, () => longLedger(sandbox, perCommit)),
      10_000 / perCommit,
    );
  if (process.env.RETRO_REPO) agreement(new Folder(process.env.RETRO_REPO, sandbox.env));
} finally {
  sandbox.remove();
}
