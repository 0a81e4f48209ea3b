import { type Base, findBase, policyBase } from '../content/base.ts';
import { changedFiles, withoutMergedWork } from '../content/change.ts';
import { Content } from '../content/content.ts';
import { inScope, type Scope } from '../content/scope.ts';
import type { Subject } from '../content/subject.ts';
import type { CountedChange } from '../git/diff.ts';
import { shortId } from '../git/objects.ts';
import { mergeBase, readHead } from '../git/refs.ts';
import type { Repo } from '../git/repo.ts';
import { LocalLedger } from '../ledger/local.ts';
import { type SharedLedger, sharedLedger } from '../ledger/shared.ts';
import { localTrust, type Trust } from '../ledger/trust.ts';
import { POLICY_FILE } from '../paths.ts';
import type { Check, Policy } from '../policy/types.ts';
import { type Actor, currentActor } from '../system/environment.ts';
import { shellQuote } from '../text.ts';
import type { Evidence } from './verdict.ts';

export interface ContextOptions {
  repo: Repo;
  policy: Policy;
  subject: Subject;
  /** Default: found from the trunks. */
  base?: Base;
  /** Default: the working tree's signers and this machine's key. */
  trust?: Trust;
  actor?: Actor;
  /** In CI, the login that the forge vouches for. Default: git's `user.email`. */
  author?: string;
  /** People other than the author whose approval of this very content the forge vouches for. */
  approvers?: string[];
  /** In CI, the heads of the branches that the subject merges. Their waivers were made on them. */
  mergedHeads?: string[];
  /** The options that point a printed `run`, `brief` or `approve` at this subject and base. */
  flags?: string;
  /** In CI, the commit that the policy came from. */
  policyCommit?: string;
}

/** One subject under one policy: all that a gate, a run or a brief works from. */
export interface Context extends Required<Omit<ContextOptions, 'author' | 'policyCommit'>> {
  author: string | undefined;
  policyCommit: string | undefined;
  content: Content;
  /** The change: what differs from the base. */
  files: CountedChange[];
  local: LocalLedger;
  shared: SharedLedger;
  /** What this process has run, by check id. It outranks the ledger. */
  outcomes: Map<string, Evidence>;
}

export async function openContext(options: ContextOptions): Promise<Context> {
  const { repo, policy, subject } = options;
  const trust = options.trust ?? (await localTrust(repo));
  const content = new Content(repo, subject.tree);
  let base = options.base ?? findBase(repo, policy, subject);
  let files = changedFiles(repo, base.tree, subject.tree, content);
  if (files.some(({ path, from }) => path === POLICY_FILE && !from)) {
    base = baseAfterAdoption(options, base);
    files = changedFiles(repo, base.tree, subject.tree, content);
  }
  return {
    repo,
    policy,
    subject,
    base,
    trust,
    content,
    files: withoutMergedWork(repo, subject, files),
    actor: options.actor ?? currentActor(),
    author: options.author,
    policyCommit: options.policyCommit,
    approvers: options.approvers ?? [],
    mergedHeads: options.mergedHeads ?? [],
    flags: options.flags ?? flagsFor(subject),
    local: new LocalLedger(repo, trust),
    shared: sharedLedger({ repo, subject, content, baseTree: base.tree, trust }),
    outcomes: new Map(),
  };
}

/** The same subject, with the ledger as it is now. The first record on a machine also makes its key. */
export function reopened(context: Context): Promise<Context> {
  return openContext({ ...context, trust: context.repo.ci ? context.trust : undefined });
}

/** Nobody is charged for the commit that adds the policy, or for anything before it. */
function baseAfterAdoption({ repo, subject, policyCommit }: ContextOptions, base: Base): Base {
  const [head] = subject.heads;
  const adopted = head ? policyBase(repo, head, base.commit) : undefined;
  if (adopted?.commit) {
    // A branch from before the policy could add a copy of it last, and so hide all its work.
    const isCopy = policyCommit && mergeBase(repo, adopted.commit, [policyCommit]) !== adopted.commit;
    return isCopy ? base : adopted;
  }
  if (subject.kind !== 'index') return base;
  return { commit: undefined, tree: subject.tree, reason: `this commit adds ${POLICY_FILE}` };
}

/** Where the team's rules and roles are read: the working tree (undefined) locally, and never the subject in CI. */
export function governingCommit({ repo, policyCommit, base }: Context): string | undefined {
  return repo.ci ? (policyCommit ?? base.tree) : undefined;
}

export function flagsFor({ kind, tree }: Subject): string {
  if (kind === 'commit') return `--rev ${shortId(tree)}`;
  return kind === 'index' ? '--staged' : '';
}

export function baseFlag({ commit }: Base): string {
  return commit ? ` --base ${shortId(commit)}` : '';
}

/** A gstack command line about this context's subject. */
export function commandFor({ repo, flags }: Context, args: string): string {
  return repo.command(flags ? `${args} ${flags}` : args);
}

/** The start of a command line that must run on the subject's own branch. */
export function switchCommand({ repo, subject, flags }: Context): string {
  if (subject.kind !== 'commit' || /^--rev HEAD( |$)/.test(flags)) return '';
  const elsewhere = subject.branch && subject.heads[0] !== readHead(repo).commit;
  return elsewhere ? `git switch ${shellQuote(subject.branch ?? '')} && ` : '';
}

/** The changed files that a check depends on. */
export function filesFor({ files }: Context, scope: Scope): CountedChange[] {
  const wanted = inScope(scope);
  return files.filter(({ path }) => wanted(path));
}

/** The fields that every record has. */
export function recordHeader({ subject, actor }: Context, { id, definition }: Check) {
  return { check: id, definition, time: new Date().toISOString(), branch: subject.branch, actor };
}
