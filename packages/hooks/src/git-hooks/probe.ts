import { join } from 'node:path';
import { childEnvironment, type Repo, runProcess } from '@gstack/core';
import { PROBE_ANSWER, PROBE_VARIABLE } from '../launcher/join.ts';
import { hooksFolder } from './folder.ts';
import { hookProblem } from './live.ts';
import { behindPreCommit } from './pre-commit.ts';

/** Has git start the hook, and waits for gstack to answer. No check and no other hook runs. Returns what went wrong. */
export async function probeHook(repo: Repo, hook: string): Promise<string | undefined> {
  const folder = hooksFolder(repo);
  const problem = hookProblem(repo, hook, folder);
  if (problem) return problem;
  // The pre-commit framework would go on to run its own hooks, whatever ours answers.
  const script = behindPreCommit(join(folder, hook));
  const argv = script === join(folder, hook) ? ['git', 'hook', 'run', hook] : [script];
  const env = childEnvironment({ [PROBE_VARIABLE]: '1' });
  const { output } = await runProcess(argv, { cwd: repo.root, env, timeoutMs: 60_000 });
  return output.includes(PROBE_ANSWER) ? undefined : `gstack did not answer: ${output.trim().split('\n')[0]}`;
}
