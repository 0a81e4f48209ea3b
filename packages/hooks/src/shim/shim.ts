import { decode, Git, GstackError, LIMITS, readLimited, suggest } from '@gstack/core';
import { SHIM_DEADLINE_SECONDS } from '../hosts/hook-command.ts';
import type { HookEvent, Host } from '../hosts/host.ts';
import { hostNamed } from '../hosts/table.ts';
import { type Answer, answerFor, type Objection, undecided } from './answer.ts';
import { judgeLine } from './judge-line.ts';
import { judgeWrites } from './judge-writes.ts';
import { type Payload, readPayload } from './payload.ts';
import { Projects } from './projects.ts';
import { hasWatchedWord } from './triggers.ts';

type Handler = (host: Host, payload: Payload) => Promise<Answer>;

const HANDLERS: Partial<Record<HookEvent, Handler>> = {
  'pre-tool': beforeTool,
  'session-start': async (host, payload) => (await import('./session-start.ts')).sessionStart(host, payload),
  'post-tool': async (host, payload) => (await import('./context-budget.ts')).contextBudget(host, payload),
  stop: async (_host, payload) => (await import('./stop.ts')).beforeStop(payload),
};

/** Answers one hook call of an agent host, whose payload is on standard input. It runs no check. */
export async function runShim(hostName: string, eventName?: string): Promise<Answer> {
  const host = hostNamed(hostName);
  const events = Object.keys(HANDLERS);
  if (eventName !== undefined && !events.includes(eventName)) {
    throw new GstackError('usage', `The shim has no event called "${eventName}".`, {
      fix: suggest(eventName, events),
    });
  }
  Git.deadline = Date.now() + SHIM_DEADLINE_SECONDS * 1000;
  const text = decode(readLimited('-', LIMITS.hookPayloadBytes, "The hook's input"));
  let payload: Payload;
  try {
    payload = readPayload(host, text);
  } catch (error) {
    // A host that changes its format must not lose every tool.
    const gated = eventName === undefined && /git\b/.test(text) && /commit|push/.test(text);
    return answerFor(gated ? [undecided('call', error)] : []);
  }
  const handler = HANDLERS[(eventName as HookEvent | undefined) ?? payload.event ?? 'pre-tool'];
  return handler ? handler(host, payload) : { exitCode: 0 };
}

async function beforeTool(host: Host, { cwd, shell, edits, canAsk }: Payload): Promise<Answer> {
  const projects = new Projects(cwd);
  let objections: Objection[];
  try {
    const writes = edits.map((path) => ({ path, how: 'edit' as const }));
    objections = await (shell
      ? judgeLine(host, projects, shell.line, shell.cwd)
      : judgeWrites(projects, writes));
  } catch (error) {
    // A fault of ours stops only what might be gated, so that reading and repairing go on.
    const pastLimit = error instanceof GstackError && error.code === 'limit';
    const gated = shell
      ? pastLimit || hasWatchedWord(shell.line)
      : edits.some((path) => /\.(gstack|husky|git)\b/.test(path));
    objections = gated ? [undecided(shell ? 'line' : 'edit', error)] : [];
  }
  return answerFor(objections, {
    canAsk,
    flatReason: host.flatReason,
    jsonReason: !!process.env[host.jsonReasonUnder ?? ''],
  });
}
