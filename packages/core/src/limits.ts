import { GstackError } from './errors.ts';

const KB = 1024;
const MB = 1024 * KB;

export const LIMITS = {
  policyBytes: 256 * KB,
  checks: 500,
  predicateBytes: 4 * KB,
  recordBytes: 4 * MB,
  answerBytes: 4 * MB,
  hookPayloadBytes: 32 * MB,
  shellNesting: 32,
  logEdgeBytes: MB,
  briefPageBytes: 24 * KB,
} as const;

export function tooLarge(what: string, limit: number): GstackError {
  const size = limit >= MB ? `${limit / MB} MB` : `${limit / KB} KB`;
  return new GstackError('limit', `${what} is over the limit of ${size}.`, { fix: 'Make it smaller.' });
}
