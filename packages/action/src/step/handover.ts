// Results pass between jobs as files. The change's own code may have written them, so each is read as a claim.
import { join } from 'node:path';
import {
  type Check,
  type Context,
  decode,
  type Evidence,
  GstackError,
  readLimited,
  SEVERITIES,
  unlessMissing,
  writeAtomic,
} from '@gstack/core';
import * as z from 'zod';
import type { Exhibit } from '../ci/run-change.ts';
import type { Shard } from './pieces.ts';

const RESULT_BYTES = 64 * 1024 * 1024;

const findingSchema = z.object({
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  file: z.string().optional(),
  line: z.int().optional(),
  url: z.string().optional(),
  selector: z.string().optional(),
  confidence: z.number().optional(),
  fix: z.string().optional(),
  screenshot: z.string().optional(),
  blocking: z.boolean().optional(),
});

// There is no room for `waived`, `how` or `fix`: the job that decides works those out for itself.
const resultSchema = z.object({
  version: z.literal(1),
  commit: z.string(),
  definition: z.string(),
  count: z.int().min(1).max(999),
  state: z.enum(['passed', 'failed', 'error', 'missing']),
  reason: z.string().optional(),
  metrics: z.record(z.string(), z.number()).optional(),
  findings: z.array(findingSchema).optional(),
  output: z.string().optional(),
  pictures: z.record(z.string(), z.base64()).optional(),
});
export type Result = z.output<typeof resultSchema>;

export function writeResult(
  folder: string,
  context: Context,
  check: Check,
  shard: Shard,
  result: Evidence & Exhibit,
): void {
  const header = {
    version: 1,
    commit: context.subject.tree,
    definition: check.definition,
    count: shard.count,
  };
  writeAtomic(fileFor(folder, check, shard.index), JSON.stringify({ ...header, ...result }));
}

/** The result of one part of a check on this very commit, or why there is none. */
export function readResult(folder: string, context: Context, check: Check, index: number): Result | string {
  try {
    const bytes = unlessMissing(() => readLimited(fileFor(folder, check, index), RESULT_BYTES, 'A result'));
    if (!bytes) return 'no job handed in a result';
    const result = resultSchema.parse(JSON.parse(decode(bytes)));
    if (result.commit !== context.subject.tree) return 'its result is for another commit';
    return result.definition === check.definition ? result : 'the policy changed after it ran';
  } catch (error) {
    return error instanceof GstackError ? error.message : 'its result cannot be read';
  }
}

function fileFor(folder: string, { id }: Check, index: number): string {
  return join(folder, `${id}.${index}.json`);
}
