import { type Base, baseAmong, findBase, policyBase } from '../content/base.ts';
import { type Subject, subjectAt } from '../content/subject.ts';
import { isTrunk, trunkRefs } from '../content/trunks.ts';
import { GstackError } from '../errors.ts';
import { findCommit, shortId } from '../git/objects.ts';
import { branchOf, readHead } from '../git/refs.ts';
import type { Repo } from '../git/repo.ts';
import type { Policy } from '../policy/types.ts';
import { shellQuote } from '../text.ts';
import { baseFlag, type ContextOptions } from './context.ts';

/** One line of what git tells a pre-push hook. */
export interface PushedRef {
  localRef: string;
  localId: string;
  remoteRef: string;
  remoteId: string;
}

const NO_OBJECT = /^0+$/;
// From here on, three calls to git for all of them cost less than asking of each.
const MANY_REFS = 4;

export function parsePushedRefs(input: string): PushedRef[] {
  const lines = input.split(/\r?\n/).filter((line) => line.trim());
  return lines.map((line) => {
    // The local name is whatever was typed, and may hold spaces: `main@{1 day ago}`.
    const [, localRef, localId = '', remoteRef = '', remoteId = ''] =
      /^(.+) ([0-9a-f]+) (\S+) ([0-9a-f]+)$/.exec(line) ?? [];
    if (localRef) return { localRef, localId, remoteRef, remoteId };
    throw new GstackError('input', `This is not a line of pre-push input: ${line.slice(0, 200)}`, {
      fix: "Pass git's standard input to the hook unchanged.",
    });
  });
}

/** Leaves out deletions, and what a remote trunk holds already. `git push --tags` may name thousands of those. */
export function refsToJudge(repo: Repo, policy: Policy, refs: PushedRef[]): PushedRef[] {
  const pushed = refs.filter((ref) => !isDeletion(ref));
  if (pushed.length < MANY_REFS) return pushed;
  const asked = pushed.map(({ localId }) => `${localId}^{commit}\n`).join('');
  const commits = repo.git.lines(['cat-file', '--batch-check=%(objectname)'], { input: asked });
  const settled = trunkRefs(repo, policy).flatMap(({ remote, commit }) => (remote ? `^${commit}` : []));
  const input = `${[...commits.filter((line) => !line.includes(' ')), ...settled].join('\n')}\n`;
  const unsettled = new Set(repo.git.lines(['rev-list', '--stdin'], { input }));
  // A trunk is judged against what the remote has now, which our copy of it may not show.
  return pushed.filter(
    (ref, at) => unsettled.has(commits[at] ?? '') || isTrunk(policy, branchOf(ref.remoteRef)),
  );
}

export function isDeletion({ localId }: PushedRef): boolean {
  return NO_OBJECT.test(localId);
}

/** Undefined when there is nothing to judge: a deletion, or history that has never had a policy, such as notes. */
export function pushedSubject(
  repo: Repo,
  policy: Policy,
  remote: string,
  ref: PushedRef,
): ContextOptions | undefined {
  const commit = isDeletion(ref) ? undefined : findCommit(repo, ref.localId);
  if (!commit) return undefined;
  const head = readHead(repo);
  const target = branchOf(ref.remoteRef);
  const local = ref.localRef === 'HEAD' ? head.branch : branchOf(ref.localRef);
  const subject = subjectAt(commit, local);
  const toTrunk = isTrunk(policy, target);
  const base = toTrunk
    ? trunkPushBase(repo, policy, subject, `${remote}/${target}`, ref)
    : findBase(repo, policy, subject);
  if (!base.commit && !toTrunk && commit !== head.commit) return undefined;

  const rev = commit === head.commit ? 'HEAD' : shellQuote(local ?? shortId(commit));
  // Predicates about `branch` must see where the work is going.
  const named = toTrunk ? { ...subject, branch: target } : subject;
  const usual =
    !toTrunk || trunkRefs(repo, policy).some((trunk) => trunk.remote && trunk.commit === base.commit);
  return { repo, policy, subject: named, base, flags: `--rev ${rev}${usual ? '' : baseFlag(base)}` };
}

/** What the remote has now. Work that another remote trunk holds was judged on its way there. */
function trunkPushBase(repo: Repo, policy: Policy, subject: Subject, name: string, ref: PushedRef): Base {
  const exists = !NO_OBJECT.test(ref.remoteId);
  const now = exists ? findCommit(repo, ref.remoteId) : undefined;
  // Our copy of that trunk may be out of date. It serves only when we lack what the remote has.
  const others = trunkRefs(repo, policy).filter(
    (trunk) => trunk.remote && (trunk.name !== name || (exists && !now)),
  );
  return (
    baseAmong(repo, subject, [...(now ? [{ name, commit: now }] : []), ...others]) ??
    policyBase(repo, subject.tree)
  );
}
