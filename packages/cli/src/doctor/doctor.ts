import { printable } from '@gstack/core';
import { cyan, green, red, yellow } from '../output/style.ts';
import type { Setup } from '../setup/setup.ts';
import { gitVersion, key, launcher, pinnedCopy, policy, signers } from './basics.ts';
import type { Diagnosis, Examination } from './diagnosis.ts';
import { gitHooks, hooksPath, lfs } from './git-hooks.ts';
import { github } from './github.ts';
import { hosts, skills, unguardedHosts } from './hosts.ts';
import { workflow } from './workflow.ts';

/** What runs each installed hook once. `init` ends with these. */
export const PROOFS: Examination[] = [gitHooks, hosts];

const EXAMINATIONS: Examination[] = [
  gitVersion,
  policy,
  pinnedCopy,
  launcher,
  ...PROOFS,
  unguardedHosts,
  hooksPath,
  lfs,
  skills,
  signers,
  key,
  workflow,
  github,
];

export async function examine(setup: Setup, examinations = EXAMINATIONS): Promise<Diagnosis[]> {
  return (await Promise.all(examinations.map((each) => each(setup)))).flat();
}

export function isHealthy(checks: Diagnosis[]): boolean {
  return checks.every(({ state }) => state !== 'failed');
}

const MARKS = { passed: () => green('ok  '), warning: () => yellow('warn'), failed: () => red('FAIL') };

export function diagnosisLines(checks: Diagnosis[]): string[] {
  const width = Math.max(...checks.map(({ id }) => id.length));
  return checks.flatMap(({ id, state, reason, fix }) => [
    `  ${MARKS[state]()}  ${id.padEnd(width)}  ${reason.split('\n').map(printable).join('\n      ')}`,
    ...(fix ? [`Fix: ${cyan(fix)}`] : []),
  ]);
}
