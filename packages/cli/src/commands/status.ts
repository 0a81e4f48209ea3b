import {
  blockers,
  describeBase,
  explainChecks,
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

function statusText({ branch, base, stages, gates, next }: Status): string {
  return [
    `${bold(printable(branch ?? 'detached HEAD'))} ${dim(`base ${printable(describeBase(base))}`)}`,
    ...stages.flatMap(({ name, checks }) => [bold(printable(name)), ...explainChecks(checks, paint)]),
    bold('gates'),
    ...gates.map(gateLine),
    next ? `Next: ${cyan(next)}` : 'There is nothing to commit or push.',
  ].join('\n');
}

function gateLine(verdict: Verdict): string {
  const why =
    verdict.note ??
    blockers(verdict)
      .map(({ id }) => id)
      .join(', ');
  return `  ${verdict.gate.padEnd(6)}  ${verdict.open ? green('open  ') : red('closed')}  ${why}`.trimEnd();
}
