// Real git repositories in a scratch folder, with a scratch HOME and an allow-listed environment.
import { spawn, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const PROJECT = join(import.meta.dirname, '../..');
export const CLI = join(PROJECT, 'dist/gstack.cjs');

const GIT_CONFIG = `[user]
name = Dev
email = dev@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
[advice]
detachedHead = false
`;

/** A folder to run commands in. Every runner returns `{ code, stdout, stderr, output }`. */
export class Folder {
  constructor(dir, env) {
    this.dir = dir;
    this.env = env;
    mkdirSync(dir, { recursive: true });
  }

  path(...parts) {
    return join(this.dir, ...parts);
  }

  /** A folder beside or below this one, or this one with more variables. */
  at(path, env = {}) {
    return new Folder(this.path(path), { ...this.env, ...env });
  }

  /** Takes `{ path: content }`. An object is written as JSON; null removes the file. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      const raw = typeof content === 'string' || content instanceof Uint8Array;
      if (content === null) rmSync(this.path(name), { recursive: true, force: true });
      else writeFileSync(this.path(name), raw ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return existsSync(this.path(name));
  }

  run([program, ...args], { input = '', env } = {}) {
    const options = {
      cwd: this.dir,
      env: { ...this.env, ...env },
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    };
    const { status, stdout, stderr, error } = spawnSync(program, args, options);
    if (error && error.code !== 'EPIPE') throw error;
    return resultOf(status, stdout, stderr);
  }

  /** Does not block, so the test's own servers can answer. The promise carries `child`. */
  start([program, ...args], { input = '', env, detached } = {}) {
    const child = spawn(program, args, { cwd: this.dir, env: { ...this.env, ...env }, detached });
    const text = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (chunk) => {
        text[name] += chunk;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    const done = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code) => resolve(resultOf(code, text.stdout, text.stderr)));
    });
    return Object.assign(done, { child });
  }

  sh(line, options) {
    return this.run(['sh', '-c', line], options);
  }

  gstack(...args) {
    return this.run([process.execPath, CLI, ...args]);
  }

  gstackAsync(...args) {
    return this.start([process.execPath, CLI, ...args]);
  }

  /** Runs git, which must succeed, and returns its trimmed output. */
  git(...args) {
    const { code, stdout, output } = this.run(['git', ...args]);
    if (code !== 0) throw new Error(`git ${args.join(' ')} failed:\n${output}`);
    return stdout.trim();
  }

  /** Sets history up: writes the files and commits everything past the hooks. */
  commit(files = {}, message = 'change') {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--no-verify', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }
}

function resultOf(code, stdout, stderr) {
  return {
    code,
    stdout,
    stderr,
    output: stdout + stderr,
    json() {
      return JSON.parse(stdout);
    },
  };
}

/** One developer's machine. Tests get theirs from `machine()` in machine.js, which also removes it. */
export class Sandbox extends Folder {
  constructor() {
    const dir = realpathSync(mkdtempSync(join(tmpdir(), 'gstack-test-')));
    super(dir, {
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: join(dir, 'home'),
      TMPDIR: join(dir, 'tmp'),
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
    });
    this.write({ 'home/.gitconfig': GIT_CONFIG, 'tmp/.keep': '' });
  }

  /** A new repository on `main`, with one commit when files are given. */
  repo(files, name = 'repo') {
    const repo = this.at(name);
    repo.git('init', '-q');
    if (files) repo.commit(files, 'start');
    return repo;
  }

  remove() {
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
