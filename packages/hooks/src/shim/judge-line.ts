import { printable } from '@gstack/core';
import { findDeclared } from '../guards/declared.ts';
import { gitAction } from '../guards/git-actions.ts';
import { isFolder } from '../guards/paths.ts';
import { hookSkipping } from '../guards/skip-hooks.ts';
import { writesOf } from '../guards/writes.ts';
import type { Host } from '../hosts/host.ts';
import { type Call, isUnknown } from '../shell/call.ts';
import { gitCall } from '../shell/git-call.ts';
import { readLine } from '../shell/read-line.ts';
import { type Objection, undecided } from './answer.ts';
import { judgeDangers, judgeLifting } from './judge-guards.ts';
import { judgeWrites } from './judge-writes.ts';
import { type Projects, projectRoot } from './projects.ts';
import { hasWatchedWord } from './triggers.ts';

export async function judgeLine(
  host: Host,
  projects: Projects,
  text: string,
  cwd: string,
): Promise<Objection[]> {
  const { calls, error } = readLine(text, cwd);
  if (error && hasWatchedWord(text)) {
    const reason = `gstack cannot parse this line (${printable(error)}), so it cannot tell what would run.`;
    return [{ reason: `${reason}\nFix: Correct its syntax, or run it as several simpler commands.` }];
  }
  const objections = [
    ...calls.flatMap((_, at) => judgeShortcut(projects, calls, at) ?? []),
    ...calls.flatMap((call) => judgeLifting(projects, call) ?? []),
    ...(await judgeWrites(projects, calls.flatMap(writesOf))),
  ];
  if (objections.some(({ unattended }) => unattended === undefined)) return objections;
  const closed = await judgeGates(host, projects, calls);
  return [...(closed ? [closed] : []), ...objections, ...(await judgeDangers(projects, calls))];
}

/** Ways round the gates. */
function judgeShortcut(projects: Projects, calls: Call[], at: number): Objection | undefined {
  const call = calls[at] as Call;
  const [command = ''] = call.args;
  if (call.name === 'gstack' && ['approve', 'waive'].includes(command) && !call.args.includes('--help')) {
    return { reason: `gstack: \`gstack ${command}\` gives a person's word.\nFix: Ask the person to run it.` };
  }
  const skipping = hookSkipping(call, at === calls.length - 1);
  const folder = skipping && folderOf(projects, gitCall(call) ?? call, calls.slice(0, at));
  if (!skipping || !folder || !projectRoot(folder)) return undefined;
  const advice = 'Run it without that. If a gate is closed, its refusal names the command that clears it.';
  return {
    reason: `gstack: ${printable(skipping)} would skip the git hooks, which an agent may not do.\nFix: ${advice}`,
  };
}

async function judgeGates(host: Host, projects: Projects, calls: Call[]): Promise<Objection | undefined> {
  const commands = (await projects.homePolicy('commands'))?.deployCommands ?? [];
  const deploys = commands.map((command) => findDeclared(command, calls));
  for (const [at, call] of calls.entries()) {
    const action = gitAction(call);
    if (!action && !deploys.includes(call)) continue;
    const earlier = calls.slice(0, at);
    try {
      const repo = projects.repoAt(folderOf(projects, action ?? call, earlier));
      if (!repo) continue;
      const { judgeCommit, judgeDeploy, judgePush } = await import('./gated.ts');
      const attempt = { host, projects, repo, earlier };
      const objection =
        (deploys.includes(call) ? await judgeDeploy(attempt) : undefined) ??
        (action && (await (action.kind === 'commit' ? judgeCommit : judgePush)(attempt, action)));
      if (objection) return objection;
    } catch (error) {
      return undecided(action?.kind ?? 'deploy', error);
    }
  }
  return undefined;
}

/** Where a call would act. Undefined for a repository that the line itself makes. */
function folderOf(projects: Projects, { cwd }: { cwd: string }, earlier: Call[]): string | undefined {
  if (!isUnknown(cwd) && isFolder(cwd)) return cwd;
  // A `cd` that fails leaves the shell where it was, and an unknown folder is most likely ours.
  const makesRepository = earlier.some((call) => gitCall(call)?.command === 'init');
  return makesRepository ? undefined : projectRoot(projects.cwd) ? projects.cwd : projects.home;
}
