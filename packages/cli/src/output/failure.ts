import { GstackError, messageOf, remedyFor, systemCode } from '@gstack/core';
import { note, print } from './terminal.ts';

/** The one place where an error becomes text. Only a bug in gstack shows a stack trace. */
export function reportFailure(error: unknown, options: { json: boolean }): void {
  const known = error instanceof GstackError;
  const system = systemCode(error);
  const message = messageOf(error);
  const fix = remedyFor(error);
  note(`gstack: ${message}${fix ? `\nFix: ${fix}` : ''}`);
  if (!known && !system && error instanceof Error) note(`This is a bug in gstack.\n${error.stack}`);
  if (options.json) print(JSON.stringify({ error: { code: known ? error.code : 'system', message, fix } }));
}
