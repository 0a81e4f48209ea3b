// Repositories that `init` sets up. With --no-install no registry is needed: the hooks run the built gstack.
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'vitest';
import { counted, Project, policyText } from '../support/project.js';

/** Both gates refuse a text file that says BROKEN. */
export const POLICY = policyText({
  stages: {
    build: {
      lint: { run: counted('lint', "! grep -r --include='*.txt' --exclude-dir=node_modules BROKEN .") },
    },
  },
  gates: { commit: { require: ['lint'] } },
});

export const MANIFEST = { name: 'app', private: true, scripts: { test: 'true' } };

/** A repository with one commit, pushed to `origin`, and no gstack. */
export function plainRepo(sandbox, files = {}) {
  const repo = new Project(sandbox.path('repo'), { ...sandbox.env, RUNS: sandbox.at('runs').dir });
  repo.git('init', '-q');
  repo.commit({ '.gitignore': 'node_modules\n', ...files }, 'start');
  repo.git('clone', '-q', '--bare', '.', '../origin.git');
  repo.git('remote', 'add', 'origin', repo.path('../origin.git'));
  repo.git('fetch', '-q');
  return repo;
}

export function succeeds(result) {
  expect(result.code, result.output).toBe(0);
  return result;
}

export function init(repo, ...args) {
  return succeeds(repo.gstack('init', '--yes', '--no-install', ...args));
}

/** Sets gstack up with POLICY, and commits that. */
export function adopt(repo, host = 'none') {
  init(repo.write({ 'gstack.yml': POLICY }), '--host', host);
  repo.commit({}, 'Adopt gstack');
  return repo;
}

export function uninstall(repo) {
  return succeeds(repo.gstack('uninstall', '--no-install'));
}

/** A fresh clone, with nothing run in it. */
export function freshClone(repo, ...options) {
  repo.git('clone', '-q', ...options, '.', '../clone');
  return repo.asPerson('mate', '../clone');
}

export function executable(repo, files) {
  repo.write(files);
  for (const name of Object.keys(files)) chmodSync(repo.path(name), 0o755);
  return repo;
}

let serial = 0;

export function expectCommitGated(repo) {
  const refused = repo.stage({ 'note.txt': 'BROKEN\n' }).tryCommit();
  expect(refused.output).toContain('the commit gate is closed');
  expect(refused.code).not.toBe(0);
  expect(succeeds(repo.stage({ 'note.txt': `fine ${++serial}\n` }).tryCommit()).output).toContain(
    'gate is open',
  );
}

/** The broken branch is the second of two, since some hook managers pass on only the first. */
export function expectPushGated(repo) {
  repo.git('branch', '-f', 'a-good');
  repo.commit({ 'note.txt': 'BROKEN\n' });
  repo.git('branch', '-f', 'b-broken');
  repo.git('reset', '-q', '--hard', 'a-good');
  const refused = repo.tryPush('origin', 'a-good', 'b-broken');
  expect(refused.output).toContain('the push gate is closed for b-broken');
  expect(refused.code).not.toBe(0);
  succeeds(repo.tryPush('origin', 'a-good'));
}

/** Every file and folder that set-up could touch, with its mode and bytes, and what git tracks. */
export function snapshot(repo) {
  const wanted = /^(?!\.git\/|(.*\/)?node_modules)|^\.git\/(hooks|info|config|gstack)/;
  const entries = readdirSync(repo.dir, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const path = join(entry.parentPath, entry.name);
    const name = relative(repo.dir, path);
    if (!wanted.test(name)) return [];
    if (entry.isSymbolicLink()) return [[name, `-> ${readlinkSync(path)}`]];
    return [
      [
        name,
        entry.isFile() ? `${lstatSync(path).mode.toString(8)} ${readFileSync(path, 'latin1')}` : 'folder',
      ],
    ];
  });
  return { ...Object.fromEntries(entries), index: repo.git('ls-files', '--stage') };
}

/** What a desktop git client gives its hooks: the basic tools, and no Node. */
export function pathWithoutNode(sandbox) {
  const bin = sandbox.at('bare-bin');
  for (const tool of ['sh', 'git', 'env', 'cat', 'grep', 'basename', 'dirname']) {
    symlinkSync(sandbox.sh(`command -v ${tool}`).stdout.trim(), bin.path(tool));
  }
  return bin.dir;
}
