import type { Part } from './choices.ts';

const NOT_SMALL =
  '!change.isRevert && (change.lines > 20 || change.altersChecks || change.touches("**/auth/**"))';

export const review: Part = (draft, { profile }) => {
  const how = 'An agent reviews with /review. A person signs with `gstack approve review`.';
  draft.waivable.push('review');
  if (profile === 'strict') {
    const whose =
      'The agent that wrote the code may not review it itself: `gstack run review` starts another.';
    draft.check('review', 'review', { role: 'review', accept: ['independent', 'person'] }, whose);
    draft.require('commit', 'review');
    return;
  }
  draft.check('review', 'review', { role: 'review' }, how);
  const lane = 'Small changes and reverts need no review. Lines count from the trunk, not per commit.';
  draft.require(profile === 'guided' ? 'commit' : 'merge', { check: 'review', when: NOT_SMALL }, lane);
};

export const signOff: Part = (draft, { profile }) => {
  if (profile === 'strict') {
    draft.check('ship', 'sign-off', { uses: 'approval', others: 1 }, 'Someone besides the author approves.');
    draft.require('merge', 'sign-off');
    return;
  }
  draft.check('ship', 'sign-off', { uses: 'approval' }, 'A person runs `gstack approve sign-off`.');
  draft.require('merge', { check: 'sign-off', when: 'change.touches("gstack.yml")' });
};
