import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { assess, blockers, gateContext, readText, sha256, writeAtomic } from '@gstack/core';
import { type Answer, undecided } from './answer.ts';
import { refusal } from './gated.ts';
import type { Payload } from './payload.ts';
import { Projects } from './projects.ts';

const MOST_REFUSALS = 3;

/** Keeps an agent from calling its work done while the stop gate is closed, but never for ever. */
export async function beforeStop({ cwd, session }: Payload): Promise<Answer> {
  const projects = new Projects(cwd);
  // Refusing to stop is not the way to say that git or the policy is broken: the next commit will.
  const policy = await projects.homePolicy('stop').catch(() => undefined);
  const repo = policy?.gates.stop?.length ? projects.repoAt(projects.home) : undefined;
  if (!policy || !repo) return { exitCode: 0 };

  let reason: string | undefined;
  let unmet = 'it could not be judged';
  try {
    const verdict = assess({ ...(await gateContext(repo, policy, 'stop')), actor: 'agent' }, 'stop');
    reason = verdict.open ? undefined : refusal({ projects, repo }, verdict).reason;
    unmet = blockers(verdict)
      .map(({ id, state }) => `${id} is ${state}`)
      .join(', ');
  } catch (error) {
    reason = undecided('stop', error).reason;
  }

  const counter = join(repo.cacheFolder(), `stop-${sha256(session).slice(0, 16)}`);
  const refusals = (Number(readText(counter)) || 0) + 1;
  if (reason && refusals <= MOST_REFUSALS) {
    writeAtomic(counter, String(refusals));
    return {
      exitCode: 2,
      stderr: `${reason}\nThe work is not done. (Refusal ${refusals} of ${MOST_REFUSALS}.)`,
    };
  }
  rmSync(counter, { force: true });
  if (!reason) return { exitCode: 0 };
  const systemMessage = `gstack: the stop gate gives way after ${MOST_REFUSALS} refusals. It is still closed: ${unmet}.`;
  return { exitCode: 0, stdout: JSON.stringify({ systemMessage }) };
}
