// A repository under gstack's gates, wired by hand so that a test of the gates does not wait for `init`.
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { CLI, Folder } from './sandbox.js';

export class Project extends Folder {
  /** Points the hooks at the built gstack. A clone needs it too. */
  wire() {
    const hooks = this.git('rev-parse', '--path-format=absolute', '--git-path', 'hooks');
    for (const name of ['pre-commit', 'pre-push']) {
      new Folder(hooks).write({
        [name]: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" hook ${name} "$@"\n`,
      });
      chmodSync(join(hooks, name), 0o755);
    }
    return this;
  }

  at(path, env = {}) {
    return new Project(this.path(path), { ...this.env, ...env });
  }

  /** The same folder, or a clone, as someone with another home, key and address. */
  asPerson(name, path = '.') {
    const home = new Folder(join(this.env.HOME, '..', `home-${name}`));
    const config = readFileSync(join(this.env.HOME, '.gitconfig'), 'utf8');
    home.write({ '.gitconfig': config.replace(/email = .*/, `email = ${name}@example.com`) });
    return this.at(path, { HOME: home.dir });
  }

  clone(name, ...options) {
    this.git('clone', '-q', ...options, `file://${this.path('../origin.git')}`, this.path('..', name));
    return this.asPerson(name, `../${name}`).wire();
  }

  stage(files = {}) {
    this.write(files).git('add', '-A');
    return this;
  }

  /** A commit through the hooks. */
  tryCommit(...args) {
    return this.run(['git', 'commit', '-q', '-m', 'work', ...args]);
  }

  tryPush(...args) {
    return this.run([
      'git',
      'push',
      '-q',
      ...args,
      ...(args.every((arg) => arg.startsWith('-')) ? ['origin', 'HEAD'] : []),
    ]);
  }

  gate(name, ...args) {
    const result = this.gstack('gate', name, '--json', ...args);
    const verdict = result.json();
    const states = Object.fromEntries((verdict.checks ?? []).map(({ id, state }) => [id, state]));
    return {
      ...verdict,
      code: result.code,
      states,
      check: (id) => verdict.checks.find((each) => each.id === id),
    };
  }

  brief(...args) {
    return this.gstack('brief', 'review', '--json', ...args).json();
  }

  submit(answer, role = 'review') {
    const input = JSON.stringify({ summary: 'Looked at it.', findings: [], ...answer });
    return this.run([process.execPath, CLI, 'submit', role, '-'], { input });
  }

  /** Briefs and answers with no findings, page by page. */
  review(...args) {
    for (let brief = this.brief(...args); brief.files.length > 0; brief = this.brief(...args)) {
      const result = this.submit({ ticket: brief.ticket });
      if (result.code !== 0) throw new Error(result.output);
      if (brief.pages === 1) break;
    }
    return this;
  }

  /** Runs gstack with a real terminal on its standard streams. */
  inTerminal(...args) {
    const line = [process.execPath, CLI, ...args].map((word) => `'${word}'`).join(' ');
    const script =
      process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'];
    return this.run(['script', ...script]);
  }

  /** Runs the command that a refusal printed, as printed. */
  follow({ output }) {
    return this.sh(/^Fix: (.*)$/m.exec(output)[1]);
  }

  records(folder = '.gstack/ledger') {
    const names = existsSync(this.path(folder)) ? readdirSync(this.path(folder)) : [];
    return names.filter((name) => name.endsWith('.intoto.jsonl')).map((name) => `${folder}/${name}`);
  }

  /** How often a command made with `counted` has run. */
  runsOf(name) {
    const file = join(this.env.RUNS, name);
    return existsSync(file) ? readFileSync(file, 'utf8').length : 0;
  }
}

/** A check command that counts its runs outside the repository. */
export function counted(name, then = 'true') {
  return `printf x >> "$RUNS/${name}" && ${then}`;
}

export function policyText(policy) {
  return typeof policy === 'string' ? policy : stringify({ version: 1, ...policy });
}

/** By default the policy is on `main`, pushed to `origin`, and the branch `work` is checked out. */
export function project(
  sandbox,
  policy,
  files = {},
  { remote = true, branch = 'work', name = 'repo', init = [] } = {},
) {
  const repo = new Project(sandbox.path(name), { ...sandbox.env, RUNS: sandbox.at('runs').dir });
  repo.git('init', '-q', ...init);
  repo.write({ 'gstack.yml': policyText(policy), ...files }).gstack('key', 'add');
  repo.commit({}, 'Adopt gstack');
  if (remote) {
    repo.git('init', '-q', '--bare', ...init, repo.path('../origin.git'));
    repo.git('remote', 'add', 'origin', repo.path('../origin.git'));
    repo.git('push', '-q', '-u', 'origin', 'main');
  }
  if (branch) repo.git('switch', '-q', '-c', branch);
  return repo.wire();
}

/** `count` numbered lines, with any of them replaced: `lines(30, { 4: 'edited' })`. */
export function lines(count, edits = {}) {
  return Array.from({ length: count }, (_, at) => `${edits[at + 1] ?? `line ${at + 1}`}\n`).join('');
}

export const REVIEWED = {
  stages: { review: { review: { role: 'review' } } },
  gates: { commit: { require: ['review'] } },
};

/** `lint` fails while a text file says BROKEN. */
export const LINTED = {
  stages: { build: { lint: { run: counted('lint', "! grep -r --include='*.txt' BROKEN .") } } },
  gates: { commit: { require: ['lint'] } },
};
