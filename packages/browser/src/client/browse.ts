import { gstackProgram, shellQuote } from '@gstack/core';
import type { Reply } from '../protocol.ts';
import { currentBuild, findRoot, readState } from '../state-file.ts';
import { type Step, usageError } from '../table/parse.ts';
import { exchange } from './exchange.ts';

/** How to reach this same browser from where the caller stands, for the commands that an answer suggests. */
export function browseCommand(session?: string): string {
  const cwd = process.cwd();
  return `${gstackProgram(findRoot(cwd, session), cwd)} browse${session ? ` --session ${shellQuote(session)}` : ''}`;
}

/** Runs steps in this worktree's browser, or a named one, and starts it if need be. */
export async function sendSteps(steps: Step[], session?: string): Promise<Reply> {
  if (session !== undefined && !/^\w[\w-]{0,63}$/.test(session)) {
    throw usageError(`A session's name is letters, digits, - and _, not "${session}".`);
  }
  const cwd = process.cwd();
  const root = findRoot(cwd, session);
  const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY } = process.env;
  const request = { cwd, steps, display: { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY } };

  const state = readState(root, session);
  const endsDaemon = steps[0]?.name === 'stop' || steps[0]?.name === 'restart';
  const outcome = state?.build === currentBuild() && !endsDaemon ? await exchange(state, request) : undefined;
  if (typeof outcome === 'object') return outcome;
  const { recover } = await import('./recover.ts');
  return recover({ root, session }, state, request, outcome);
}
