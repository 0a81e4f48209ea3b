import { isAbsolute, sep } from 'node:path';
import { isInside } from '@gstack/core';
import { GIT_HOOKS, hooksPathSetting, mainWorktree, probeHook, usesLfs } from '@gstack/hooks';
import { repairCommand } from './basics.ts';
import { type Examination, failed, passed, warning } from './diagnosis.ts';

export const gitHooks: Examination = (setup) =>
  Promise.all(
    GIT_HOOKS.map(async ({ name }) => {
      const problem = (await probeHook(setup.repo, name))?.replaceAll(setup.repo.root + sep, '');
      if (!problem) return passed(name, 'git started it, and gstack answered');
      const switchedOff = problem.includes('HUSKY=0');
      const fix = switchedOff
        ? "Remove HUSKY=0 from the environment and from husky's init.sh."
        : repairCommand(setup);
      return failed(name, problem, fix);
    }),
  );

/** Some agent hosts make the path absolute when they add a worktree. */
export const hooksPath: Examination = ({ repo }) => {
  const path = hooksPathSetting(repo) ?? '';
  const main = mainWorktree(repo);
  if (!isAbsolute(path) || !isInside(main, path) || isInside(repo.commonDir, path)) return [];
  const reason = `core.hooksPath is absolute, so every worktree runs the hooks of ${main}`;
  return [warning('hooks-path', reason, `git config core.hooksPath ${path.slice(main.length + 1)}`)];
};

export const lfs: Examination = ({ repo }) => {
  if (!usesLfs(repo) || repo.git.attempt(['lfs', 'version']).status === 0) return [];
  return [
    warning(
      'lfs',
      'this repository has LFS files, and Git LFS is not installed',
      'Install Git LFS, then run: git lfs install --skip-repo',
    ),
  ];
};
