import { altersChecks } from '../content/alters-checks.ts';
import { changedFiles, countLines } from '../content/change.ts';
import { Content, isSprintDocument } from '../content/content.ts';
import { isRevert } from '../content/revert.ts';
import { worktreeSubject } from '../content/subject.ts';
import { diffTrees } from '../git/diff.ts';
import { once, remembered } from '../lazy.ts';
import { findCheck } from '../policy/checks.ts';
import type { Check, GateName } from '../policy/types.ts';
import { listSome } from '../text.ts';
import { frozenInCommit } from './boundary.ts';
import type { Context } from './context.ts';
import { decide, type GateFacts } from './decide.ts';
import { evidenceFor, isMechanical } from './evidence.ts';
import { blockers, type CheckVerdict, type Evidence, isSatisfied, type Verdict } from './verdict.ts';

/** Looks the evidence up and decides. Runs no check. */
export function assess(context: Context, gate: GateName): Verdict {
  const { commit, reason, settled } = context.base;
  const base = { commit, reason };
  if (settled && (gate === 'push' || gate === 'merge'))
    return { gate, open: true, checks: [], base, note: 'nothing to judge' };

  const verdict = { ...decide(context.policy, gate, factsOf(context, gate)), base };
  const paperwork = gate === 'commit' && !verdict.open ? paperworkIn(context) : [];
  if (paperwork.length > 0) return forPaperwork(context, verdict, paperwork);
  const bar = gate === 'deploy' ? dirtyTree(context) : gate === 'commit' && frozenInCommit(context);
  return bar ? { ...verdict, open: false, checks: [bar, ...verdict.checks] } : verdict;
}

export function factsOf(context: Context, gate: GateName): GateFacts {
  const { repo, policy, subject, base, files } = context;
  const known = new Map<string, Evidence>();
  return {
    files: once(() => files.map(({ path }) => path)),
    lines: () => countLines(files),
    altersChecks: once(() => files.length > 0 && altersChecks(repo, policy, context.content, files)),
    isRevert: once(() => isRevert(repo, base.commit, files)),
    branch: () => subject.branch ?? '',
    // In CI a commit's address proves nothing, so an author that no forge vouches for is nobody.
    author: () => context.author ?? (repo.ci ? '' : (repo.config('user.email') ?? '')),
    actor: context.actor,
    check: (id) => remembered(known, id, () => evidenceFor(context, findCheck(policy, id), gate)),
  };
}

/** The checks that gstack could run by itself to change this verdict, those that its predicates read included. */
export function checksToRun(context: Context, { gate, checks }: Verdict): Check[] {
  // A warning that has failed on this content would only fail again.
  const unmet = checks.filter((line) => !isSatisfied(line) && !(line.warn && line.state === 'failed'));
  const wanted = new Set(unmet.map(({ id }) => id));
  const read = new Set(checks.flatMap(({ reads = [] }) => reads));
  return context.policy.checks.filter((check) => {
    if (!isMechanical(check) || !(wanted.has(check.id) || read.has(check.id))) return false;
    return !isSatisfied(evidenceFor(context, check, read.has(check.id) ? undefined : gate));
  });
}

/** The records and sprint documents that a commit changes, if it changes nothing else. */
function paperworkIn({ repo, subject, content }: Context): string[] {
  const [head, merged] = subject.heads;
  if (subject.kind !== 'index' || !head || merged) return [];
  if (changedFiles(repo, head, subject.tree, content).length > 0) return [];
  return diffTrees(repo, head, subject.tree).map(({ path }) => path);
}

/** No check depends on these files, but a document can hold a secret. */
function forPaperwork({ policy }: Context, verdict: Verdict, paths: string[]): Verdict {
  const scans = paths.some((path) => isSprintDocument(path))
    ? policy.checks.filter(({ kind }) => kind === 'scan')
    : [];
  const checks = verdict.checks.filter((line) => scans.some(({ id }) => id === line.id));
  if (blockers({ checks }).length > 0) return { ...verdict, checks };
  return { ...verdict, open: true, checks, note: 'the commit holds only records and sprint documents' };
}

// A deploy takes the files on disk, and the gate judges HEAD.
function dirtyTree({ repo, subject }: Context): CheckVerdict | undefined {
  const { tree } = worktreeSubject(repo);
  const dirty = changedFiles(repo, subject.tree, tree, new Content(repo, tree)).map(({ path }) => path);
  if (dirty.length === 0) return undefined;
  const reason = `the working tree differs from HEAD: ${listSome(dirty)}`;
  return { id: 'clean-tree', state: 'failed', reason, fix: 'git stash --include-untracked' };
}
