import type { Part } from './choices.ts';

export const contracts: Part = (draft) => {
  const what = 'Holds work on a plan in .planning/ to its files and truths. Other work passes.';
  draft.check('test', 'contracts', { uses: 'plan' }, what);
  draft.require('merge', 'contracts');
};
