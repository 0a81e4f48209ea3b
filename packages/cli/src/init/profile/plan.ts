import type { Part } from './choices.ts';

export const plan: Part = (draft, { profile }) => {
  if (profile !== 'strict') return;
  draft.check('think', 'design', { role: 'office-hours' }, 'An agent writes it with /office-hours.');
  const bound = 'With /plan-eng-review. Editing the design makes it stale; editing code does not.';
  draft.check('plan', 'architecture', { role: 'plan-eng-review', needs: ['design'] }, bound);
  draft.require('edit', 'design');
  draft.require('edit', { stage: 'plan' });
};
