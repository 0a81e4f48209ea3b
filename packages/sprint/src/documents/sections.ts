export interface Section {
  /** Empty for what stands before the first heading. */
  title: string;
  level: number;
  /** With its heading, and without the sections below it. */
  text: string;
}

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)/;
const UNDERLINE = /^ {0,3}(=+|-+)[ \t]*$/;

/** Cuts Markdown at its headings. A line in a code block is not one. */
export function sectionsOf(markdown: string): Section[] {
  const lines = markdown.split(/\r\n?|\n/);
  const sections = [{ title: '', level: 0, lines: [] as string[] }];
  let open: string | undefined;
  for (const [at, line] of lines.entries()) {
    const bar = FENCE.exec(line)?.[1];
    if (bar && !open) open = bar;
    else if (open && bar?.startsWith(open) && line.trim() === bar) open = undefined;
    const heading = open || bar ? undefined : headingAt(lines, at);
    if (heading) sections.push({ ...heading, lines: [] });
    sections.at(-1)?.lines.push(line);
  }
  return sections
    .map(({ title, level, lines: own }) => ({ title, level, text: own.join('\n').trimEnd() }))
    .filter(({ text }) => text !== '');
}

function headingAt(lines: string[], at: number): Omit<Section, 'text'> | undefined {
  const line = lines[at] ?? '';
  const [, hashes, title = ''] = HEADING.exec(line) ?? [];
  if (hashes) return { title: title.trim(), level: hashes.length };
  const underline = line.trim() && !lines[at - 1]?.trim() && UNDERLINE.exec(lines[at + 1] ?? '')?.[1];
  return underline ? { title: line.trim(), level: underline.startsWith('=') ? 1 : 2 } : undefined;
}

/** A section and those below it. Case, numbering, emphasis and words after the title make no difference. */
export function findSection(sections: Section[], title: string): Section[] {
  const wanted = wordsOf(title);
  const exact = sections.findIndex((each) => wordsOf(each.title) === wanted);
  const start = exact >= 0 ? exact : sections.findIndex((each) => wordsOf(each.title).startsWith(wanted));
  const first = sections[start];
  if (!first) return [];
  const end = sections.findIndex(({ level }, at) => at > start && level <= first.level);
  return sections.slice(start, end < 0 ? undefined : end);
}

/** One sentence for each required section that is absent or says nothing. */
export function sectionFaults(markdown: string, required: string[]): string[] {
  const sections = sectionsOf(markdown);
  return required.flatMap((title) => {
    const found = findSection(sections, title);
    if (found.length === 0) return [`It has no section "${title}".`];
    return found.some(saysSomething) ? [] : [`Its section "${title}" is empty.`];
  });
}

function saysSomething({ text }: Section): boolean {
  const body = text.replace(/^.*/, '').replace(/<!--[\s\S]*?(-->|$)/g, '');
  return !/^(tbd |todo )?$/.test(wordsOf(body)) || /\d/.test(body);
}

function wordsOf(text: string): string {
  const words =
    text
      .toLowerCase()
      .normalize()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const start = words.findIndex((word) => !/^\d+$/.test(word));
  return start < 0 ? '' : `${words.slice(start).join(' ')} `;
}
