import { createRequire } from 'node:module';
import { formatDuration, GstackError, packageFile, runProcess } from '@gstack/core';
import type { Job, JobResult } from '../job.ts';

const NOT_FOUND = 127;

/** Runs a check's program in the subject's folder. Exit 0 passes. */
export async function runProgram(
  job: Job,
  argv: string[],
  extraEnv: NodeJS.ProcessEnv = {},
): Promise<JobResult> {
  const { folder, env } = job.workspace();
  const { exitCode, timedOut, output } = await runProcess(argv, {
    cwd: folder,
    env: { ...env, ...extraEnv },
    timeoutMs: job.timeoutMs,
  });
  if (timedOut) return { passed: false, output, summary: `timed out after ${formatDuration(job.timeoutMs)}` };
  if (exitCode === NOT_FOUND) {
    throw new GstackError(
      'tool',
      `a program is missing: ${output.trim().split('\n').slice(-3).join(' ').slice(-300)}`,
      {
        fix: "Install that program, or the project's dependencies.",
      },
    );
  }
  return exitCode === 0 ? { passed: true } : { passed: false, output, summary: `exit code ${exitCode}` };
}

/** The command that starts a program which is installed with gstack. */
export function ownProgram(specifier: string): string[] {
  return [process.execPath, createRequire(packageFile('package.json')).resolve(specifier)];
}
