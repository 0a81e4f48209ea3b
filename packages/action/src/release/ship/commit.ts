import { runGate } from '@gstack/checks';
import { shortId } from '@gstack/core';
import { requireOpen, Stopped } from '../steps.ts';
import type { Shipment } from './shipment.ts';
import { subjectOf } from './wording.ts';

/** Commits the index, through the commit gate and the project's hooks. Without a message, it ends a merge. */
export async function commitStaged(shipment: Shipment, step: string, message?: string): Promise<void> {
  const { repo, steps } = shipment;
  requireOpen(step, (await runGate(await shipment.staged(), 'commit', steps.watcher)).verdict);
  const args = message ? ['--cleanup=whitespace', '--message', message] : ['--no-edit', '--cleanup=strip'];
  const { status, stdout, stderr } = repo.git.attempt(['commit', '--quiet', ...args]);
  if (status !== 0)
    throw new Stopped({ step, reason: 'git refused the commit', output: `${stdout}${stderr}` });
  steps.add(
    step,
    'done',
    `${shortId(repo.git.text(['rev-parse', 'HEAD']))} ${subjectOf(message ?? 'ended the merge')}`,
  );
}
