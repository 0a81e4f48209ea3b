import type { AppSpec } from './types.ts';

/** Not a GstackError, so that it is never taken for a base that does not build. */
export class OutOfTime extends Error {}

/** Undefined for a run with no deadline. Throws once it has passed. */
export function timeLeft({ endsAt }: Pick<AppSpec, 'endsAt'>): number | undefined {
  if (endsAt === undefined) return undefined;
  const ms = endsAt - Date.now();
  if (ms <= 0) throw new OutOfTime();
  return ms;
}
