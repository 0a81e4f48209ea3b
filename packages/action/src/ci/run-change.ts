import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type RunOptions, runChecks } from '@gstack/checks';
import { type Check, listFolder, listSome, scratchFolder } from '@gstack/core';
import type { Hearing } from './hearing.ts';
import { hiding } from './hiding.ts';
import { reviewerSecrets } from './reviewer-keys.ts';
import { withOwnNeeds } from './work.ts';

/** What a run left besides its result. */
export interface Exhibit {
  /** The end of what a failed check printed. */
  output?: string;
  /** JPEG screenshots in base64, by the name that a finding gives. */
  pictures?: Record<string, string>;
}
export type Exhibits = Map<string, Exhibit>;

const OUTPUT_KEPT = 64 * 1024;
const PICTURES_KEPT = 100;
const TOKENS = ['GH_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITHUB_TOKEN'];

/** Runs the checks that run the change's own code. */
export async function runChange(hearing: Hearing, checks: Check[], options: RunOptions): Promise<Exhibits> {
  const exhibits: Exhibits = new Map();
  if (checks.length === 0) return exhibits;
  const context = withOwnNeeds(hearing.context);
  const keys = reviewerSecrets(context.policy).filter((name) => process.env[name]);
  if (keys.length > 0) {
    hearing.notes.push(
      `${listSome(keys)} is set in a job that runs the change's code. Give the reviewer a job of its own.`,
    );
  }
  const reportFolder = options.reportFolder ?? scratchFolder('reports');
  const own = context.policy.checks.filter(({ id }) => checks.some((check) => check.id === id));
  await hiding([...keys, ...TOKENS], () =>
    runChecks(context, own, {
      ...options,
      reportFolder,
      onFinish(check, outcome) {
        const pictures = picturesIn(join(reportFolder, check.id));
        const output = outcome.state === 'passed' ? undefined : outcome.output?.slice(-OUTPUT_KEPT);
        exhibits.set(check.id, { output, pictures });
        options.onFinish?.(check, outcome);
      },
    }),
  );
  return exhibits;
}

function picturesIn(folder: string): Record<string, string> {
  const names = listFolder(join(folder, 'screenshots')).map((name) => `screenshots/${name}`);
  return Object.fromEntries(
    names.slice(0, PICTURES_KEPT).map((name) => [name, readFileSync(join(folder, name), 'base64')]),
  );
}
