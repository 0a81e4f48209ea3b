import { type Context, governingCommit, remembered, shellLine } from '@gstack/core';
import { checkOut } from '../../workspace/checkout.ts';
import type { Ask } from '../reviewer.ts';
import { lastWords, runClient } from './client.ts';

const checkouts = new Map<string, string>();

export const ask: Ask = async ({ command = '' }, question) => {
  const env = { GSTACK_SUBJECT: question.folder() };
  const printed = await runClient(shellLine(command), question, homeOf(question.context), env);
  return printed.exitCode === 0 ? { text: printed.stdout } : { failure: lastWords(printed) };
};

/** In CI a script that the command names must be the base branch's, and not the one under review. */
function homeOf(context: Context): string {
  const commit = governingCommit(context);
  return commit
    ? remembered(checkouts, commit, () => checkOut(context.repo, commit, []).folder)
    : context.repo.root;
}
