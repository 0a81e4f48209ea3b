import {
  type CheckVerdict,
  describeBase,
  drawStages,
  explainChecks,
  gateReason,
  printable,
  type Status,
  statusOf,
  type Verdict,
} from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { bold, cyan, dim, green, red } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { paint } from '../output/verdict.ts';
import { JSON_OPTION, openSubject } from '../project.ts';

export function define(command: Command): void {
  describe(command, 'Show the stages, each gate, and the next thing to do.', 'gstack status')
    .option(...JSON_OPTION)
    .action(async (options: { json?: boolean }) => {
      const status = await statusOf(await openSubject({}));
      report(options, status, () => statusText(status));
    });
}

function statusText(status: Status): string {
  const { branch, base, sprint, stages, gates, advice, next } = status;
  const about = `${sprint ? `sprint ${sprint}, ` : ''}base ${describeBase(base)}`;
  // A check that has not run is no fault unless a gate asks for it.
  const asNeeded = (check: CheckVerdict): CheckVerdict => {
    const lines = gates.flatMap(({ checks }) => checks.filter(({ id }) => id === check.id));
    const unwanted = check.state === 'missing' && lines.every(({ state }) => state === 'skipped');
    return unwanted ? { id: check.id, state: 'skipped', reason: 'no gate asks for it now' } : check;
  };
  return [
    `${bold(printable(branch ?? 'detached HEAD'))}  ${dim(printable(about))}`,
    '',
    drawStages(status, paint),
    '',
    ...stages.flatMap(({ name, checks }) =>
      checks.length > 0 ? [bold(printable(name)), ...explainChecks(checks.map(asNeeded), paint)] : [],
    ),
    bold('gates'),
    ...gates.map(gateLine),
    '',
    printable(advice),
    ...(next ? [`Next: ${cyan(next)}`] : []),
  ].join('\n');
}

function gateLine(verdict: Verdict): string {
  const state = verdict.open ? green('open  ') : red('closed');
  return `  ${verdict.gate.padEnd(6)}  ${state}  ${gateReason(verdict)}`.trimEnd();
}
