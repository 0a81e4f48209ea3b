import { GstackError, messageOf, systemCode } from '@gstack/core';
import { note, print } from './terminal.ts';

const SYSTEM_FIXES: Record<string, string> = {
  ENOSPC: 'Free some disk space and try again.',
  EACCES: 'Check who owns that path and may write to it.',
  EPERM: 'Check who owns that path and may write to it.',
  EROFS: 'Run this where that path can be written.',
  ENOENT: 'Check the path.',
  EISDIR: 'Name a file, not a folder.',
};

/** The one place where an error becomes text. Only a bug in gstack shows a stack trace. */
export function reportFailure(error: unknown, options: { json: boolean }): void {
  const known = error instanceof GstackError;
  const system = systemCode(error);
  const message = messageOf(error);
  const fix = known ? error.fix : SYSTEM_FIXES[system ?? ''];
  note(`gstack: ${message}${fix ? `\nFix: ${fix}` : ''}`);
  if (!known && !system && error instanceof Error) note(`This is a bug in gstack.\n${error.stack}`);
  if (options.json) print(JSON.stringify({ error: { code: known ? error.code : 'system', message, fix } }));
}
