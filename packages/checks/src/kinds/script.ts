import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CheckOf, GstackError } from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { ownProgram, runProgram } from './program.ts';

export function run(job: Job<CheckOf<'script'>>): Promise<JobResult> {
  const { script } = job.check;
  const { repo } = job.context;
  const path = join(job.workspace().folder, script);
  if (existsSync(path)) return runProgram(job, [...ownProgram('zx/cli'), path]);
  const fix = existsSync(repo.path(script))
    ? `git add ${repo.shellPath(script)}`
    : 'Write it, or correct its path in gstack.yml.';
  throw new GstackError('input', `${script} is not in what is being checked`, { fix });
}
