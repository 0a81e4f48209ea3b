import { splitFrontmatter, YamlFile } from '@gstack/core';

// Under these keys a broken value is an error to report, since a guess would change the contract.
const EXACT_KEYS =
  /^(phase|plan|wave|run|path|depends_on|files_modified|requirements|threats_\w+|must_haves|truths|artifacts|key_links)$/;
const VALUE_LINE = /^(\s*(?:- +)?)(?:([\w-]+): +)?(\S.*?)\s*$/;
const MOST_REPAIRS = 50;

export type Header = Pick<YamlFile, 'data' | 'syntaxErrors' | 'locate'>;

/**
 * A planning file's frontmatter, with every value as text, so that `05` is `"05"` and `2.10` is not `2.1`.
 * Models often leave prose unquoted where YAML needs quotes, and other tools read such a line as text, so we do too.
 */
export function readHeader(text: string): Header | undefined {
  const { header } = splitFrontmatter(text);
  if (header === undefined) return undefined;
  const lines = header.split('\n');
  let file = new YamlFile(header, 'all');
  const repaired = new Set<number>();
  while (repaired.size < MOST_REPAIRS) {
    const [error] = file.syntaxErrors.toSorted((a, b) => a.line - b.line);
    if (!error) return file;
    const quoted = repaired.has(error.line) ? undefined : withQuotes(lines[error.line - 1] ?? '');
    if (!quoted) break;
    lines[error.line - 1] = quoted;
    repaired.add(error.line);
    file = new YamlFile(lines.join('\n'), 'all');
  }
  return file;
}

function withQuotes(line: string): string | undefined {
  const [, lead = '', key, value = ''] = VALUE_LINE.exec(line) ?? [];
  if (!key && !lead.includes('-')) return undefined;
  const start = key ? `${lead}${key}: ` : lead;
  if (/^\[.*\]$/.test(value)) {
    const items = value
      .slice(1, -1)
      .split(',')
      .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'));
    return start + JSON.stringify(items);
  }
  return key && EXACT_KEYS.test(key) ? undefined : start + JSON.stringify(value);
}
