import { POLICY_FILE, printable } from '@gstack/core';
import { type OwnFile, ownFile } from '../guards/own-files.ts';
import { realPath } from '../guards/paths.ts';
import type { Write } from '../guards/writes.ts';
import { isUnknown } from '../shell/call.ts';
import type { Objection } from './answer.ts';
import { judgeFreeze } from './judge-guards.ts';
import { mayDeclare, type Projects, projectRoot } from './projects.ts';

/** Judges the files that an edit tool or a shell line would change. */
export async function judgeWrites(projects: Projects, writes: Write[]): Promise<Objection[]> {
  const objections: (Objection | undefined)[] = [];
  const source: string[] = [];
  for (const write of writes) {
    const own = ownFile(write, projects.home);
    objections.push(judgeFreeze(projects, write));
    if (own) objections.push(await judgeOwnFile(projects, own));
    else if (!isUnknown(write.path)) source.push(realPath(write.path));
  }
  for (const root of new Set(source.map(projectRoot))) {
    const repo = mayDeclare(root, 'edit') ? projects.repoAt(root) : undefined;
    if (repo) objections.push(await (await import('./edit-gate.ts')).judgeEditGate(projects, repo, source));
  }
  return objections.filter((objection) => objection !== undefined);
}

async function judgeOwnFile(
  projects: Projects,
  { kind, name, root }: OwnFile,
): Promise<Objection | undefined> {
  const repo = projects.repoAt(root ?? projects.home);
  const gstack = (args: string) => projects.command(root, args);
  const shown = printable(name);
  const unattended = 'Fix: Show the person the change that you want, and let them make it.';
  switch (kind) {
    case 'policy': {
      const broken = repo && !(await projects.policyOf(repo).catch(() => undefined));
      if (broken) return undefined;
      return {
        reason: `gstack: a change to ${POLICY_FILE} changes the gates, so it needs a person's yes.`,
        unattended,
      };
    }
    case 'settings':
      return {
        reason: `gstack: ${shown} holds hooks that guard this project, so a change needs a person's yes.`,
        unattended,
      };
    case 'ledger':
      return {
        reason: `gstack: ${shown} is part of the signed ledger, which only gstack writes.\nFix: ${gstack('status')}`,
      };
    case 'signers':
      return {
        reason: `gstack: ${shown} says whom the team trusts.\nFix: Ask the person to run \`${gstack('key add')}\`.`,
      };
    case 'hooks':
      return {
        reason: `gstack: an agent may not change ${shown}, which the hooks depend on.\nFix: ${gstack('doctor')}`,
      };
    case 'state':
      return {
        reason: `gstack: ${shown} is gstack's own state, which only gstack writes.\nFix: Leave it as it is.`,
      };
  }
}
