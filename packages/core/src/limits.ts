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

export function sizeText(limit: number): string {
  return limit >= MB ? `${limit / MB} MB` : `${limit / KB} KB`;
}

export function tooLarge(what: string, limit: number): GstackError {
  return new GstackError('limit', `${what} is over the limit of ${sizeText(limit)}.`, {
    fix: 'Make it smaller.',
  });
}
