import { runFixers } from '@gstack/checks';
import { findCheck, GstackError, parseDuration, type SubjectChoice, waiveCheck } from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { writtenLines } from '../output/record.ts';
import { report } from '../output/terminal.ts';
import { requirePerson } from '../person.ts';
import { openSubject, withSubjectOptions } from '../project.ts';

interface Options extends SubjectChoice {
  reason: string;
  expires: string;
  json?: boolean;
}

const LONGEST_MS = 366 * 86_400_000;

export function define(command: Command): void {
  describe(
    command,
    'Let this content through without a check, as a person, for a time.',
    'gstack waive unit --reason "The test server is down"',
  )
    .argument('<check>')
    .requiredOption('--reason <text>', 'why; it is shown wherever the waiver is')
    .option('--expires <time>', 'how long it holds', '7d');
  withSubjectOptions(command).action(waive);
}

async function waive(id: string, options: Options): Promise<void> {
  requirePerson('waive');
  const reason = options.reason.trim();
  if (!reason) throw new GstackError('usage', 'A waiver needs a reason.', { fix: 'Give one with --reason.' });
  const lasts = parseDuration(options.expires);
  if (!lasts || lasts > LONGEST_MS) {
    throw new GstackError('usage', `A waiver cannot last "${options.expires}".`, {
      fix: 'Give --expires a time of up to a year, such as 12h or 7d.',
    });
  }
  const unformatted = await openSubject(options);
  const check = findCheck(unformatted.policy, id);
  // The commit hook's reformatting would otherwise void the waiver at once.
  const context = check.kind === 'lint-staged' ? unformatted : await runFixers(unformatted, showProgress());
  const expires = new Date(Date.now() + lasts);
  const written = await waiveCheck(context, check, reason, expires);
  const countsInCi = context.policy.waivable.includes(id);
  report(options, { ...written, expires, countsInCi }, () =>
    [
      `${id} is waived for this content until ${expires.toISOString().slice(0, 16).replace('T', ' ')} UTC.`,
      ...writtenLines(context, written),
      ...(countsInCi ? [] : [`CI will not honour it: ${id} is not under gates.merge.waivable.`]),
    ].join('\n'),
  );
}
