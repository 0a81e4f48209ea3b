import { carefulTriggers } from '../guards/careful/careful.ts';
import { gitActionTriggers } from '../guards/git-actions.ts';
import { skipTriggers } from '../guards/skip-hooks.ts';
import { always, type Trigger } from '../guards/trigger.ts';
import { writeTriggers } from '../guards/writes.ts';
import { GIT_COMMANDS } from '../shell/git-call.ts';
import { FILE_FUNCTIONS, INTERPRETERS } from '../shell/interpreters.ts';
import { SHELLS } from '../shell/launches.ts';
import { SCRIPT_RUNNERS } from '../shell/package-scripts.ts';

/** Between the words of a line, once its quotes are gone. */
export const SEPARATORS = ' ;&|()>{}[],=';

/** Programs that can run a command which the line does not spell out. */
const INDIRECT = [
  ...SHELLS,
  ...SCRIPT_RUNNERS,
  'alias',
  'xargs',
  'parallel',
  'sudo',
  'pwsh',
  'powershell',
  'cmd',
];

export function allTriggers(): Trigger[] {
  const code = [...FILE_FUNCTIONS.map((name) => `*${name.replace('(', '')}`), 'cat', 'base64', 'printf'];
  return [
    ...always(INDIRECT),
    ...INTERPRETERS.map((word) => ({ word, needs: code })),
    { word: 'gstack', needs: ['approve', 'waive', 'off', 'freeze', 'unfreeze'] },
    ...carefulTriggers(),
    ...gitActionTriggers(),
    ...skipTriggers(),
    ...writeTriggers(),
  ];
}

/** For a line that cannot be parsed: whether any of its words always calls for a closer look. */
export function hasWatchedWord(line: string): boolean {
  const watched = new Set(allTriggers().flatMap(({ word, needs }) => (needs ? [] : word)));
  const words = line.replace(/["'\\]/g, '').split(/[\s;&|()<>{}[\],=`]+/);
  return words.some((word, at) => {
    const next = words[at + 1] ?? '';
    if (word === 'git') return watched.has(`git ${next}`) || !GIT_COMMANDS.includes(next);
    return watched.has(word) && !/^(npm|pnpm|yarn|bun|run)$/.test(words[at - 1] ?? '');
  });
}
