import { existsSync } from 'node:fs';
import { isGenerated, missingReviewer, usesPin, withPin, workflowFor } from '@gstack/action';
import { LAUNCHER_FILE, type Repo, WORKFLOW_FILE } from '@gstack/core';
import { policyIfValid, type Setup, type Step } from '../setup.ts';
import { formatFiles } from './formatters.ts';

export function isHostedElsewhere(repo: Repo): boolean {
  const origin = repo.config('remote.origin.url') ?? '';
  if (/github[^/:]*[/:]/i.test(origin)) return false;
  return /(gitlab|bitbucket|codeberg|azure)\./i.test(origin) || existsSync(repo.path('.gitlab-ci.yml'));
}

/** The GitHub workflow. Once written it is the team's, and only its pin is kept up to date. */
export const workflow: Step = {
  async project(setup) {
    const { repo, edits, pin, notes } = setup;
    await movePin(setup);
    // A team that has adopted gstack and has no workflow has chosen so.
    const adopted = repo.git.attempt(['cat-file', '-e', `HEAD:${LAUNCHER_FILE}`]).status === 0;
    const policy = await policyIfValid(setup);
    if (adopted || !policy || edits.read(WORKFLOW_FILE) !== undefined) return;
    if (isHostedElsewhere(repo)) {
      notes.push(
        'Local gates can be skipped. To enforce the merge gate, run gstack ci in a required CI job.',
      );
      return;
    }
    edits.write(WORKFLOW_FILE, workflowFor(repo, policy, pin));
    notes.push(
      'On GitHub, make the check gstack required on the trunk: until then a closed gate stops no merge.',
    );
    const gap = missingReviewer(policy);
    if (gap) notes.push(`${gap.reason} ${gap.fix}`);
  },

  remove({ edits, notes }) {
    if (!isGenerated(edits.read(WORKFLOW_FILE) ?? '')) return;
    edits.write(WORKFLOW_FILE, undefined);
    notes.push('If the check gstack is required on GitHub, remove that rule too.');
  },
};

/** A workflow that has the pin is left alone, whatever quotes the project's formatter has given it. */
async function movePin(setup: Setup): Promise<void> {
  const { repo, edits, pin, notes } = setup;
  const text = edits.read(WORKFLOW_FILE);
  if (text === undefined || usesPin(text, pin.spec)) return;
  const moved = withPin(text, pin.spec);
  if (usesPin(moved, pin.spec)) {
    edits.write(WORKFLOW_FILE, moved);
    await formatFiles(setup, [WORKFLOW_FILE]);
  } else {
    const fresh = repo.command('ci workflow');
    notes.push(`${WORKFLOW_FILE} runs another gstack. Take the gstack steps from what this prints: ${fresh}`);
  }
}
