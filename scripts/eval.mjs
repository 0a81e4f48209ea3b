// Scores a reviewer, in any role, on that role's cases in roles/evals.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parse, stringify } from 'yaml';
import { CLI, Folder, PROJECT } from '../test/support/sandbox.js';

const USAGE = `npm run eval -- [--role review] [--reviewer NAME | --reviewer '{ uses: openai, model: M, url: U }'] [--json] [CASE ...]
With no --reviewer, the one in your personal settings is used. Every case is sent to it.`;
const CASES = join(PROJECT, 'roles/evals');
const NEAR_LINES = 3;
const GIT = [
  '-c',
  'user.name=eval',
  '-c',
  'user.email=eval@localhost',
  '-c',
  'commit.gpgsign=false',
  '-c',
  'core.hooksPath=/dev/null',
];

function stop(message) {
  console.error(`${message}\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const options = {
    role: { type: 'string', default: 'review' },
    reviewer: { type: 'string' },
    json: { type: 'boolean' },
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return { ...values, reviewer: values.reviewer && parse(values.reviewer), only: positionals };
  } catch (error) {
    return stop(error.message);
  }
}

function policyFor({ role, reviewer }) {
  const isDescribed = typeof reviewer === 'object';
  const check = { role, reviewer: isDescribed ? 'tried' : reviewer };
  return stringify({
    version: 1,
    reviewers: isDescribed ? { tried: reviewer } : {},
    stages: { review: { tried: check } },
    gates: {},
  });
}

/** A role that reviews a plan is asked only once its own document exists. */
function ownDocument() {
  const [, name] =
    /^writes: (\S+)/m.exec(readFileSync(join(PROJECT, 'roles', `${options.role}.md`), 'utf8')) ?? [];
  return name ? { [`.gstack/sprints/eval/${name}.md`]: 'As the other documents describe it.\n' } : {};
}

/** The reviewer sees a repository with the change in it, and nothing else of the case. */
function review(policy, { before = {}, after }) {
  const repo = new Folder(mkdtempSync(join(tmpdir(), 'project-')), process.env);
  try {
    const git = (...args) => execFileSync('git', [...GIT, ...args], { cwd: repo.dir });
    git('init', '-q', '-b', 'main');
    repo.write({ ...before, 'gstack.yml': policy });
    git('add', '-A');
    git('commit', '-q', '-m', 'Start');
    repo.write({ ...ownDocument(), ...after });
    const { stdout } = spawnSync(process.execPath, [CLI, 'run', 'tried', '--json'], {
      cwd: repo.dir,
      encoding: 'utf8',
    });
    const { checks, error } = JSON.parse(stdout);
    return checks?.[0] ?? stop(error.message);
  } finally {
    rmSync(repo.dir, { recursive: true, force: true });
  }
}

function score(name, { after, bugs }, { state, reason, findings = [], reviewers, metrics }) {
  const blocking = state === 'failed' ? findings : [];
  const caught = bugs.filter(({ file, quote }) => {
    const line = after[file].slice(0, after[file].indexOf(quote)).split('\n').length;
    return blocking.some((each) => each.file === file && Math.abs(each.line - line) <= NEAR_LINES);
  });
  const isDecided = state === 'passed' || state === 'failed';
  const falseAlarm = bugs.length === 0 && blocking.length > 0;
  const model = reviewers?.[0]?.model;
  return {
    name,
    bugs: bugs.length,
    caught: caught.length,
    falseAlarm,
    undecided: isDecided ? undefined : reason,
    model,
    ...metrics,
  };
}

function outcomeOf({ bugs, caught, falseAlarm, undecided }) {
  if (undecided) return `could not decide: ${undecided}`;
  if (bugs > 0) return `caught ${caught} of ${bugs}`;
  return falseAlarm ? 'false alarm' : 'clean';
}

const options = readOptions();
const roles = readdirSync(CASES);
if (!roles.includes(options.role)) stop(`There are cases only for: ${roles.join(', ')}.`);
const names = readdirSync(join(CASES, options.role)).filter(
  (name) => options.only.length === 0 || options.only.some((start) => name.startsWith(start)),
);
if (names.length === 0) stop('No case starts with that.');

const cases = names.map((name) => {
  const data = parse(readFileSync(join(CASES, options.role, name), 'utf8'));
  const result = score(name, data, review(policyFor(options), data));
  console.error(`${name.padEnd(32)} ${outcomeOf(result)}`);
  return result;
});
const sum = (read) => cases.reduce((total, each) => total + Number(read(each) ?? 0), 0);
const totals = {
  role: options.role,
  model: cases.find(({ model }) => model)?.model,
  bugs: sum(({ bugs }) => bugs),
  caught: sum(({ caught }) => caught),
  clean: sum(({ bugs }) => bugs === 0),
  falseAlarms: sum(({ falseAlarm }) => falseAlarm),
  undecided: sum(({ undecided }) => Boolean(undecided)),
  tokens: sum(({ inputTokens }) => inputTokens) + sum(({ outputTokens }) => outputTokens),
};
const line = `Caught ${totals.caught} of ${totals.bugs} bugs. False alarms on ${totals.falseAlarms} of ${totals.clean} clean changes. Could not decide ${totals.undecided}.`;
console.log(options.json ? JSON.stringify({ ...totals, cases }, null, 2) : line);
process.exitCode = totals.undecided > 0 ? 2 : 0;
