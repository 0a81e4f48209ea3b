/** The entries of a changelog that an older copy of it lacks, under their headings. */
export function newsSince(older: string, newer: string): string {
  const entriesOf = (text: string) =>
    text.split(/\r?\n(?=#|[-*] )|(?:\r?\n){2,}/).map((entry) => entry.trim());
  const known = new Set(entriesOf(older));
  const news: string[] = [];
  let headings: string[] = [];
  for (const entry of entriesOf(newer).filter(Boolean)) {
    const level = /^#*/.exec(entry)?.[0].length ?? 0;
    if (level > 1) headings = [...headings.filter((each) => each.indexOf(' ') < level), entry];
    else if (level === 0 && !known.has(entry)) news.push(...headings.splice(0), entry);
  }
  return news.join('\n');
}
