import { GSTACK_FOLDER, POLICY_FILE, WORKFLOW_FILE } from '../paths.ts';
import { definitionOf } from './checks.ts';
import type { CheckOf } from './types.ts';

/** What decides whether a change passes, and so must not change on its author's say alone. */
export const PROTECTED_FILES = [
  POLICY_FILE,
  WORKFLOW_FILE,
  ...['signers', 'roles', 'rules', 'benchmarks.json', 'bin', '*.tgz'].map(
    (name) => `${GSTACK_FOLDER}/${name}`,
  ),
];

/** A policy cannot have a check of this name: its ids hold no dot. */
export const PROTECTION_ID = 'gstack.protected';

/** The approval that CI asks for by itself. */
export function protectionCheck(paths = PROTECTED_FILES): CheckOf<'approval'> {
  const definition = definitionOf(PROTECTION_ID, { uses: 'approval' });
  return { id: PROTECTION_ID, kind: 'approval', uses: 'approval', stage: 'ship', paths, definition };
}
