import { join } from 'node:path';
import { readText } from '../system/files.ts';
import { findCommit } from './objects.ts';
import { recall } from './recall.ts';
import type { Repo } from './repo.ts';

export interface Head {
  /** Undefined before the first commit. */
  commit: string | undefined;
  /** Undefined when detached. */
  branch: string | undefined;
}

export function readHead(repo: Repo): Head {
  const [commit, ref] = repo.head ?? askForHead(repo);
  return { commit, branch: branchOf(ref ?? '') ?? rebasedBranch(repo) };
}

function askForHead(repo: Repo): (string | undefined)[] {
  const { status, stdout } = repo.git.attempt(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--']);
  return status === 0 ? stdout.toString().split('\n') : [undefined, repo.git.text(['symbolic-ref', 'HEAD'])];
}

// HEAD is detached during a rebase, but the work still belongs to its branch.
function rebasedBranch(repo: Repo): string | undefined {
  const ref = ['rebase-merge', 'rebase-apply'].map((name) => readText(join(repo.gitDir, name, 'head-name')));
  return branchOf(ref.join('').trim());
}

export function branchOf(ref: string): string | undefined {
  return /^refs\/heads\/(.+)/.exec(ref)?.[1];
}

/** The other parents of a merge that waits to be committed. */
export function mergeHeads(repo: Repo): string[] {
  return (readText(join(repo.gitDir, 'MERGE_HEAD')) ?? '').split('\n').filter(Boolean);
}

export function isShallow(repo: Repo): boolean {
  return Boolean(shallowEdge(repo));
}

/** The commits whose parents this clone lacks. What is known of history holds only while these stay the same. */
export function shallowEdge(repo: Repo): string | undefined {
  return readText(join(repo.commonDir, 'shallow'));
}

/** The best common ancestor of `tip` and any of `others`. */
export function mergeBase(repo: Repo, tip: string, others: string[]): string | undefined {
  if (others.includes(tip)) return tip;
  if (others.length === 0) return undefined;
  const question = { objects: [tip, ...others], asked: ['merge-base', shallowEdge(repo)] };
  return recall(repo, question, () => repo.store().maybe(['merge-base', tip, ...others]));
}

const DEPLOYED_REF = 'refs/gstack/deployed';

export function lastDeployed(repo: Repo): string | undefined {
  return findCommit(repo, DEPLOYED_REF);
}

export function markDeployed(repo: Repo, commit: string): void {
  repo.git.text(['update-ref', DEPLOYED_REF, commit]);
}
