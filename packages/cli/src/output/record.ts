import { type Context, commitRecordsCommand, type Written } from '@gstack/core';
import { cyan } from './style.ts';

/** Where a new record is, and what is left to do with it. */
export function writtenLines(context: Context, { path, staged }: Written): string[] {
  const where = `Recorded in ${path}${staged ? ', and staged' : ''}.`;
  if (context.subject.kind === 'commit') return [where, `Commit it: ${cyan(commitRecordsCommand(context))}`];
  return staged
    ? [where]
    : [
        where,
        `git could not stage it. Before you commit: ${cyan(`git add ${context.repo.shellPath(path)}`)}`,
      ];
}
