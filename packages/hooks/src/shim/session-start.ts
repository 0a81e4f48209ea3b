import {
  chosenContext,
  drawStages,
  GstackError,
  gateReason,
  messageOf,
  printable,
  type Repo,
  statusOf,
} from '@gstack/core';
import { ownThreads, restoreCommand } from '@gstack/sprint';
import type { Host } from '../hosts/host.ts';
import type { Answer } from './answer.ts';
import type { Payload } from './payload.ts';
import { Projects } from './projects.ts';

const LINE_LENGTH = 600;

/** Tells an agent that has just started, or just lost its memory to compaction, where the work stands. */
export async function sessionStart(host: Host, { cwd }: Payload): Promise<Answer> {
  const projects = new Projects(cwd);
  const repo = projects.repoAt(projects.home);
  if (!repo) return { exitCode: 0 };
  const lines = await standing(projects, repo).catch((error: unknown) => [
    `gstack cannot tell where the work stands: ${messageOf(error).replace(/\s+/g, ' ')}`,
    `Fix: ${(error instanceof GstackError && error.fix) || repo.command('doctor')}`,
  ]);
  const additionalContext = lines.map((line) => printable(line).slice(0, LINE_LENGTH)).join('\n');
  const hookSpecificOutput = { hookEventName: host.events['session-start'], additionalContext };
  return { exitCode: 0, stdout: JSON.stringify({ hookSpecificOutput }) };
}

async function standing(projects: Projects, repo: Repo): Promise<string[]> {
  const context = await chosenContext(repo, await projects.policyOf(repo), {});
  const status = await statusOf({ ...context, actor: 'agent' });
  const { branch, sprint, stage, gates, advice, next } = status;
  const gateStates = gates.map(
    (gate) => `${gate.gate} ${gate.open ? 'open' : `closed (${gateReason(gate)})`}`,
  );
  const [thread] = ownThreads(repo);
  return [
    `gstack: ${branch ?? 'detached HEAD'}${sprint ? `, sprint ${sprint}` : ''}, stage ${stage}.`,
    drawStages(status),
    `Gates: ${gateStates.join('; ')}.`,
    advice,
    ...(next ? [`Next: ${next}`] : []),
    ...(thread
      ? [`Notes were saved on ${thread.saved.slice(0, 10)}. Read them first: ${restoreCommand(repo, thread)}`]
      : []),
  ];
}
