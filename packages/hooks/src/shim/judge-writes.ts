import {
  assess,
  gateContext,
  isInside,
  POLICY_FILE,
  printable,
  type Repo,
  SPRINTS_FOLDER,
} from '@gstack/core';
import { type OwnFile, ownFile } from '../guards/own-files.ts';
import { realPath } from '../guards/paths.ts';
import type { Write } from '../guards/writes.ts';
import { isUnknown } from '../shell/call.ts';
import { type Objection, undecided } from './answer.ts';
import { refusal } from './gated.ts';
import { judgeFreeze } from './judge-guards.ts';
import type { Projects } from './projects.ts';

const DOCUMENT_FOLDERS = [SPRINTS_FOLDER, '.planning'];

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
  for (const repo of new Set(source.map((path) => projects.repoAt(path)))) {
    if (repo) objections.push(await judgeEditGate(projects, repo, source));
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

async function judgeEditGate(
  projects: Projects,
  repo: Repo,
  paths: string[],
): Promise<Objection | undefined> {
  // While the policy is broken nobody can tell whether it has this gate, and mending it must stay possible.
  const policy = await projects.policyOf(repo).catch(() => undefined);
  if (!policy?.gates.edit?.length) return undefined;
  const isSource = (path: string) =>
    projects.repoAt(path) === repo &&
    !DOCUMENT_FOLDERS.some((folder) => isInside(repo.path(folder), path)) &&
    repo.git.attempt(['check-ignore', '-q', path]).status !== 0;
  if (!paths.some(isSource)) return undefined;
  try {
    const verdict = assess({ ...(await gateContext(repo, policy, 'edit')), actor: 'agent' }, 'edit');
    if (verdict.open) return undefined;
    const { reason } = refusal({ projects, repo }, verdict);
    return { reason: `${reason}\nUntil it opens, only ${DOCUMENT_FOLDERS.join('/ and ')}/ can be edited.` };
  } catch (error) {
    return undecided('edit', error);
  }
}
