import { type CheckOf, shellLine } from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { runProgram } from './program.ts';

export function run(job: Job<CheckOf<'run'>>): Promise<JobResult> {
  // In a command of several lines, a failure on any of them must count.
  const { run: line } = job.check;
  return runProgram(job, shellLine(line.includes('\n') ? `set -e\n${line}` : line));
}
