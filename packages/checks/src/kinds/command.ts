import { type CheckOf, shellLine } from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { runProgram } from './program.ts';

export async function run(job: Job<CheckOf<'run'>>): Promise<JobResult> {
  const { run: line } = job.check;
  return runProgram(job, shellLine(line.includes('\n') ? await failingOnAnyLine(line) : line));
}

/** `set -e` alone goes on after `build && test` when the build fails, and after `! grep` when it finds something. */
async function failingOnAnyLine(script: string): Promise<string> {
  const { parse } = await import('unbash');
  const overlooked = parse(script).commands.filter(
    ({ command, background }) => !background && (command.type === 'AndOr' || command.type === 'Pipeline'),
  );
  const strict = overlooked.reduceRight(
    (text, { command: { end } }) => `${text.slice(0, end)}; (exit $?)${text.slice(end)}`,
    script,
  );
  return `set -e\n${strict}`;
}
