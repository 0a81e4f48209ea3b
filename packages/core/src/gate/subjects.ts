import { type Base, baseAmong, deployBase, findBase, namedBase, policyBase } from '../content/base.ts';
import { commitSubject, indexSubject, type Subject, subjectAt, worktreeSubject } from '../content/subject.ts';
import { isTrunk, trunkRefs } from '../content/trunks.ts';
import { GstackError } from '../errors.ts';
import { findCommit, shortId } from '../git/objects.ts';
import { branchOf, readHead } from '../git/refs.ts';
import type { Repo } from '../git/repo.ts';
import type { GateName, Policy } from '../policy/types.ts';
import { shellQuote } from '../text.ts';
import { type Context, type ContextOptions, flagsFor, openContext } from './context.ts';

/** What a person can say of the subject on the command line. The default is the working tree. */
export interface SubjectChoice {
  staged?: boolean;
  rev?: string;
  base?: string;
}

export function chosenContext(
  repo: Repo,
  policy: Policy,
  { staged, rev, base }: SubjectChoice,
): Promise<Context> {
  const subject = rev ? commitSubject(repo, rev) : staged ? indexSubject(repo) : worktreeSubject(repo);
  const flags = [
    rev ? `--rev ${shellQuote(rev)}` : flagsFor(subject),
    base ? `--base ${shellQuote(base)}` : '',
  ];
  return openContext({
    repo,
    policy,
    subject,
    base: base ? namedBase(repo, subject, base) : undefined,
    flags: flags.join(' ').trim(),
  });
}

/** A gate's own subject: the index for `commit`, the working tree for the agents' gates, else HEAD. */
export function gateContext(repo: Repo, policy: Policy, gate: GateName, base?: string): Promise<Context> {
  if (gate === 'commit') {
    // `git commit -a` and `git commit <path>` take the working files, and a refusal leaves those unstaged.
    const fromDisk = repo.indexFile.endsWith('.lock');
    if (fromDisk) return openContext({ repo, policy, subject: indexSubject(repo), flags: '' });
    return chosenContext(repo, policy, { staged: true, base });
  }
  if (gate === 'edit' || gate === 'stop') return chosenContext(repo, policy, { base });
  if (gate !== 'deploy' || base) return chosenContext(repo, policy, { rev: 'HEAD', base });
  const subject = commitSubject(repo, 'HEAD');
  const since = deployBase(repo, subject.tree);
  return openContext({ repo, policy, subject, base: since, flags: `--rev HEAD${baseFlag(since)}` });
}

/** One line of what git tells a pre-push hook. */
export interface PushedRef {
  localRef: string;
  localId: string;
  remoteRef: string;
  remoteId: string;
}

const NO_OBJECT = /^0+$/;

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

/** Undefined when there is nothing to judge: a deletion, or history that has never had a policy, such as notes. */
export function pushedSubject(
  repo: Repo,
  policy: Policy,
  remote: string,
  ref: PushedRef,
): ContextOptions | undefined {
  const commit = NO_OBJECT.test(ref.localId) ? undefined : findCommit(repo, ref.localId);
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

function baseFlag({ commit }: Base): string {
  return commit ? ` --base ${shortId(commit)}` : '';
}
