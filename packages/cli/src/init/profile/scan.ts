import type { Part } from './choices.ts';

export const scan: Part = (draft) => {
  draft.check('review', 'scan', { uses: 'scan' }, 'Secrets, unsafe code and slips in what the change adds.');
  draft.require('commit', 'scan');
  draft.waivable.push('scan');
};
