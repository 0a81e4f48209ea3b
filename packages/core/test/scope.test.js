import { expect, test } from 'vitest';
import { folderInScope, inScope } from '../src/content/scope.ts';

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a glob typed in %s matches a name stored in %s', (typed, stored) => {
  const scope = { paths: ['café/**'.normalize(typed)] };
  expect(inScope(scope)('café/menu.js'.normalize(stored))).toBe(true);
  expect(folderInScope(scope, 'café'.normalize(stored))).toBe('all');
});
