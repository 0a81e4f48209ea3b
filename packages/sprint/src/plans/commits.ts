import { PLAN_TRAILER, type Repo } from '@gstack/core';
import { planKey } from './ids.ts';
import { PLANNING_FOLDER, type Plan } from './types.ts';

export interface PlanCommit {
  id: string;
  parents: string[];
  /** The keys of the plans that it says it belongs to. */
  plans: string[];
  files: string[];
}

const TRAILER = new RegExp(`^\\s*${PLAN_TRAILER}: *(\\S+)`, 'gim');
/** How GSD marks a plan's commits: `feat(04-02): ..`. */
const SCOPED_SUBJECT = /^\w+\((\d[\w.]*-\d\w*)\)!?:/;

/** The commits of a range, oldest first, less those that a later one has reverted. A merge lists no files. */
export function readCommits(repo: Repo, range: string[], { markedOnly = false } = {}): PlanCommit[] {
  const marks = markedOnly
    ? ['--extended-regexp', `--grep=${PLAN_TRAILER}:|^[a-z]+\\([0-9]|This reverts commit`]
    : [];
  const args = [
    'log',
    '-z',
    '--topo-order',
    '--name-only',
    '--no-renames',
    '--no-show-signature',
    '--format=%x00%H %P%x00%B',
  ];
  const fields = repo.git.fields([...args, ...marks, ...range, '--']);
  const commits: PlanCommit[] = [];
  const reverted = new Set<string>();
  // Each commit gives an empty field, its ids, its message, and then its files.
  for (let at = 0; at < fields.length; ) {
    const [id = '', ...parents] = (fields[at + 1] ?? '').trim().split(' ');
    const message = fields[at + 2] ?? '';
    const next = fields.indexOf('', at + 3);
    const files = fields
      .slice(at + 3, next < 0 ? undefined : next)
      .map((file, index) => (index === 0 ? file.slice(1) : file));
    at = next < 0 ? fields.length : next;
    const undone = reverted.has(id);
    if (!undone)
      for (const [, target = ''] of message.matchAll(/^This reverts commit ([0-9a-f]+)/gm))
        reverted.add(target);
    commits.push({ id, parents, plans: undone ? [] : plansNamedIn(message), files: undone ? [] : files });
  }
  return commits.reverse();
}

function plansNamedIn(message: string): string[] {
  const trailers = [...message.matchAll(TRAILER)].map(([, id]) => id);
  const ids = trailers.length > 0 ? trailers : [SCOPED_SUBJECT.exec(message)?.[1]];
  return ids.flatMap((id) => planKey(id ?? '') ?? []);
}

/** The commits of these plans that HEAD holds, oldest first. */
export function commitsOf(repo: Repo, plans: Plan[]): PlanCommit[] {
  const before = plans.flatMap((plan) => endsOfNamesakes(repo, plan)).map((commit) => `^${commit}`);
  return readCommits(repo, ['HEAD', ...before], { markedOnly: true }).filter((commit) =>
    plans.some(({ key }) => commit.plans.includes(key)),
  );
}

/** Some projects start their numbers again with each milestone. An earlier plan with this id was summed up elsewhere, or removed. */
function endsOfNamesakes(repo: Repo, { id, file, folder }: Plan): string[] {
  const log = ['log', '-1', '--no-show-signature', '--no-renames', '--no-follow', '--format=%H'];
  const last = (change: string, ...paths: string[]) =>
    repo.git.lines([...log, `--diff-filter=${change}`, 'HEAD', '--', ...paths]);
  return [
    ...last('A', `:(glob)${PLANNING_FOLDER}/phases/*/${id}-SUMMARY.md`, `:(exclude,literal)${folder}`),
    ...last('D', `:(literal)${file}`),
  ];
}
