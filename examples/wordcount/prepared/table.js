export function table(pairs) {
  const width = pairs.reduce((most, [word]) => Math.max(most, word.length), 0);
  return pairs.map(([word, times]) => `${word.padEnd(width)} ${times}`).join('\n');
}
