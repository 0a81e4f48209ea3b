import type { Part } from './choices.ts';

const isUnbuilt = (trial?: string) => trial === 'unbuilt' || trial === 'slow-unbuilt';
const isBroken = (trial?: string) => trial === 'failed' || trial === 'missing';

/** The project's own formatters, linters and tests. */
export const commands: Part = (draft, { project, trials }) => {
  if (project.usesLintStaged) {
    draft.check(
      'build',
      'format',
      { uses: 'lint-staged' },
      'Runs first, on the changed files, and may fix them.',
    );
    draft.require('commit', 'format');
  }
  const builds = [...trials.values()].some(isUnbuilt);
  if (builds)
    draft.check('build', 'compile', { run: project.buildCommand }, 'Other checks read what it writes.');
  for (const { id, run, isTest } of project.commands) {
    const trial = trials.get(id);
    // The tests were not tried, and must not run while the build replaces its files.
    const needs = isUnbuilt(trial) || (builds && isTest) ? { needs: ['compile'] } : {};
    draft.check(isTest ? 'test' : 'build', id, { run, ...needs });
    if (isBroken(trial)) {
      draft.require(
        isTest ? 'push' : 'commit',
        { check: id, warn: true },
        'It failed when init tried it. Once it passes, remove `warn`.',
      );
    } else if (trial === 'slow' || trial === 'slow-unbuilt') {
      draft.require('push', id, 'It took too long for every commit when init tried it.');
    } else {
      draft.require(isTest ? 'push' : 'commit', id);
    }
  }
};

export const deploy: Part = (draft, { project, trials }) => {
  if (!project.deployCommand) return;
  draft.declare('deploy');
  draft.deployCommands.push(project.deployCommand);
  for (const { id } of project.commands) if (!isBroken(trials.get(id))) draft.require('deploy', id);
};
