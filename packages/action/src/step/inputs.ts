import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GstackError, suggest } from '@gstack/core';
import * as z from 'zod';
import { type Piece, parsePieces } from './pieces.ts';
import { MATRIX_LIMIT } from './plan.ts';

const MODES = ['all', 'plan', 'run', 'verify'] as const;

const jobsSchema = z.record(
  z.string(),
  z.object({ result: z.string(), outputs: z.record(z.string(), z.string()).nullish() }),
);
/** The jobs before this one, as GitHub reports them. */
export type Jobs = z.output<typeof jobsSchema>;

export interface Inputs {
  mode: (typeof MODES)[number];
  token: string | undefined;
  pieces: Piece[];
  shards: number;
  jobs: Jobs;
  comment: boolean;
  /** Where results are handed over. */
  results: string;
  reports: string;
}

/** The inputs of action.yml. */
export function readInputs(env = process.env): Inputs {
  const input = (name: string) => env[`INPUT_${name.toUpperCase()}`]?.trim() || undefined;
  const mode = oneOf('mode', input('mode') ?? 'all', MODES);
  const shards = Number(input('shards') ?? 4);
  if (!Number.isInteger(shards) || shards < 1 || shards > MATRIX_LIMIT)
    throw badInput('shards', input('shards'), `Give a whole number from 1 to ${MATRIX_LIMIT}.`);
  // Outside the checkout, where the change cannot have put a file.
  const temporary = env.RUNNER_TEMP ?? tmpdir();
  return {
    mode,
    shards,
    token: input('token'),
    pieces: parsePieces(input('piece') ?? ''),
    jobs: mode === 'verify' ? readJobs(input('needs')) : {},
    comment: oneOf('comment', input('comment')?.toLowerCase() ?? 'true', ['true', 'false']) === 'true',
    results: resolve(input('results') ?? join(temporary, 'gstack-results')),
    reports: join(temporary, 'gstack-report'),
  };
}

function oneOf<T extends string>(name: string, value: string, valid: readonly T[]): T {
  const found = valid.find((each) => each === value);
  if (!found) throw badInput(name, value, suggest(value, valid));
  return found;
}

function readJobs(text = ''): Jobs {
  try {
    return jobsSchema.parse(JSON.parse(text));
  } catch {
    throw badInput('needs', text, 'Give the verify step: needs: ${{ toJSON(needs) }}');
  }
}

function badInput(name: string, value: string | undefined, fix: string): GstackError {
  return new GstackError('usage', `The input ${name} cannot be "${value?.slice(0, 100)}".`, { fix });
}
