import { assess, gateContext, isInside, type Repo, SPRINTS_FOLDER } from '@gstack/core';
import { type Objection, undecided } from './answer.ts';
import { refusal } from './gated.ts';
import type { Projects } from './projects.ts';

const DOCUMENT_FOLDERS = [SPRINTS_FOLDER, '.planning'];

/** No edits to source while a declared edit gate is closed. */
export async function judgeEditGate(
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
