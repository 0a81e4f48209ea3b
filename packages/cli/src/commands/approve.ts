import { runFixers } from '@gstack/checks';
import {
  approveChange,
  commandFor,
  findCheck,
  GstackError,
  PROTECTED_FILES,
  PROTECTION_ID,
  plural,
  printable,
  protectionCheck,
  type SubjectChoice,
} from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { writtenLines } from '../output/record.ts';
import { report } from '../output/terminal.ts';
import { requirePerson } from '../person.ts';
import { openSubject, withSubjectOptions } from '../project.ts';

export function define(command: Command): void {
  describe(command, 'Sign, as a person, that you have reviewed the change.', 'gstack approve review')
    .argument('<check>', 'a role or approval check')
    .option('--reason <text>', 'a note for the record; needed to approve over open findings');
  withSubjectOptions(command).action(approve);
}

async function approve(
  id: string,
  options: SubjectChoice & { reason?: string; json?: boolean },
): Promise<void> {
  requirePerson('approve');
  const unformatted = await openSubject(options);
  const check =
    id === PROTECTION_ID
      ? protectionCheck([...PROTECTED_FILES, ...(unformatted.policy.protect ?? [])])
      : findCheck(unformatted.policy, id);
  if (check.kind !== 'role' && check.kind !== 'approval') {
    throw new GstackError('usage', `${id} passes only when gstack runs it.`, {
      fix: commandFor(unformatted, `run ${id}`),
    });
  }
  const context = await runFixers(unformatted, showProgress());
  const approval = await approveChange(context, check, options.reason?.trim());
  report(options, approval ?? { files: [] }, () => {
    if (!approval) return 'No file has changed, so there is nothing to approve.';
    const files = approval.files.map((path) => `  ${printable(path)}`);
    return [
      `You approved ${plural(files.length, 'file')} for ${id}:`,
      ...files,
      ...writtenLines(context, approval),
    ].join('\n');
  });
}
