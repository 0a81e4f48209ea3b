import { childEnvironment, formatDuration, GstackError, isObject, LIMITS, runProcess } from '@gstack/core';
import type { Question } from '../reviewer.ts';

const NOT_FOUND = 127;

export interface Printed {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Runs a reviewer's program with the prompt on its standard input. */
export async function runClient(
  argv: string[],
  question: Question,
  cwd: string,
  env: NodeJS.ProcessEnv = {},
): Promise<Printed> {
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let room = 8 * LIMITS.answerBytes;
  const { exitCode, timedOut, output } = await runProcess(argv, {
    cwd,
    env: childEnvironment({ PWD: cwd, ...env }),
    input: question.prompt,
    timeoutMs: question.timeoutMs,
    onOutput(chunk, stream) {
      room -= chunk.length;
      if (room > 0) chunks[stream].push(chunk);
    },
  });
  if (timedOut)
    throw new GstackError('tool', `the reviewer gave no answer in ${formatDuration(question.timeoutMs)}`);
  if (room <= 0) throw new GstackError('limit', 'the reviewer printed more than an answer can hold');
  if (exitCode === NOT_FOUND) {
    throw new GstackError('tool', `the reviewer's program is missing: ${output.trim().slice(-200)}`, {
      fix: 'Install it, or name another reviewer.',
    });
  }
  return {
    exitCode,
    stdout: Buffer.concat(chunks.stdout).toString(),
    stderr: Buffer.concat(chunks.stderr).toString(),
  };
}

/** Undefined for anything but a JSON object: a client that crashed prints what it likes. */
export function objectIn<T>(text: string): Partial<T> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? (value as Partial<T>) : undefined;
  } catch {
    return undefined;
  }
}

export function lastWords({ exitCode, stdout, stderr }: Printed): string {
  return `exit code ${exitCode}. ${(stderr.trim() || stdout.trim()).slice(-250)}`;
}
