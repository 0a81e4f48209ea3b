// How far the landing of a pull request has come. It is kept beside git's own files, so every worktree sees it.
import { join } from 'node:path';
import type { CanaryBaseline } from '@gstack/browser';
import { GstackError, type Repo, readText, writeAtomic } from '@gstack/core';
import type { Stop } from '../steps.ts';

export interface Progress {
  version: 1;
  /** The head that passed its checks, and the only one that may be merged. */
  head?: string;
  /** The trunk's tip before the merge. */
  before?: string;
  queued?: boolean;
  merged?: string;
  /** What goes to production, and what was there. */
  commit?: string;
  previous?: string;
  /** Each runs at most once under one number. Only a person's word raises it. */
  attempts: { deploy: number; rollback: number };
  deployed?: boolean;
  /** Production before the deploy. */
  baseline?: CanaryBaseline;
  failure?: Stop;
  done?: boolean;
}

const START: Progress = { version: 1, attempts: { deploy: 1, rollback: 1 } };

export function landFolder(repo: Repo): string {
  return join(repo.commonDir, 'gstack', 'land');
}

export function folderOf(repo: Repo, number: number): string {
  return join(landFolder(repo), String(number));
}

export function readProgress(repo: Repo, number: number): Progress {
  const file = join(folderOf(repo, number), 'progress.json');
  try {
    const progress: Progress = JSON.parse(readText(file) ?? JSON.stringify(START));
    if (progress.version === 1) return progress;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new GstackError('state', `${file} is damaged, or was written by a newer gstack.`, {
    fix: 'Upgrade gstack, or delete that file. A deploy that has run is not run again.',
  });
}

export function writeProgress(repo: Repo, number: number, progress: Progress): void {
  writeAtomic(join(folderOf(repo, number), 'progress.json'), `${JSON.stringify(progress, null, 2)}\n`);
  writeAtomic(latestFile(repo), String(number));
}

/** A deploy leaves the trunk checked out, where no branch says which pull request was being landed. */
export function latestLanding(repo: Repo): number | undefined {
  return Number(readText(latestFile(repo))) || undefined;
}

function latestFile(repo: Repo): string {
  return join(repo.cacheFolder(), 'latest-landing');
}
