import { withoutCommon } from './common.js';
import { words } from './words.js';

export function count(text) {
  const counts = new Map();
  for (const word of withoutCommon(words(text))) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort(([a, x], [b, y]) => y - x || a.localeCompare(b));
}
