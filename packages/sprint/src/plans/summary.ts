import { isObject, listSome, splitFrontmatter } from '@gstack/core';
import { sectionsOf } from '../documents/sections.ts';
import { sentenceOf } from './contract.ts';
import { readHeader } from './header.ts';

const FILE_KEYS = ['key-files', 'key_files', 'files', 'files_modified', 'files_created'];

export function summaryHeader(text: string): Record<string, unknown> {
  const data = readHeader(text)?.data;
  return isObject(data) ? data : {};
}

/** Headings, comments and "TODO" say nothing. */
export function isEmptySummary(text: string): boolean {
  const prose = splitFrontmatter(text).body.replace(/^#.*|<!--.*?-->|\b(TODO|TBD|done|completed?)\b/gim, '');
  return !/[\p{L}\p{N}]/u.test(prose);
}

/** Where a summary disagrees with what the plan's commits did. `changed` holds the files that it must name. */
export function summaryFaults(
  text: string,
  git: { commits: string[]; touched: string[]; changed: string[] },
): string[] {
  if (isEmptySummary(text)) return ['it is empty. Say what was built, and name the files'];
  const header = summaryHeader(text);
  const sections = sectionsOf(splitFrontmatter(text).body);
  const under = (word: RegExp) =>
    sections
      .filter(({ title }) => word.test(title))
      .map((section) => section.text)
      .join('\n');

  const claimedFiles = [
    ...FILE_KEYS.flatMap((key) => leavesOf(header[key])).map((entry) => entry.replace(/ +[(–—-].*/, '')),
    ...[...under(/\bfiles\b/i).matchAll(/^\s*[-*] +(?:`([^`]+)`|([\w@./-]+\.\w+))/gm)].map(
      ([, quoted, bare]) => quoted ?? bare ?? '',
    ),
  ].map((path) => path.replace(/^\.\/|\/$/g, ''));
  const untouched = claimedFiles.filter(
    (path) => path && !git.touched.some((file) => `${file}/`.startsWith(`${path}/`)),
  );
  const unnamed = git.changed.filter((path) => !text.includes(path));

  const commitText = [
    sentenceOf(header.commits),
    under(/\bcommits?\b/i),
    ...(text.match(/\bcommits?\b.*/gi) ?? []),
  ].join('\n');
  const foreign = (commitText.match(/(?<![\w.-])[0-9a-f]{7,64}(?![\w-])/g) ?? []).filter(
    (id) => !git.commits.some((own) => own.startsWith(id)),
  );

  const fault = (items: string[], what: string) =>
    items.length > 0 ? [`${what}: ${listSome([...new Set(items)], 20)}`] : [];
  return [
    ...fault(unnamed, "it does not name these files, which the plan's commits changed"),
    ...fault(untouched, 'it lists files that no commit of the plan changed'),
    ...fault(foreign, "it names commits that are not the plan's"),
  ];
}

function leavesOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (isObject(value) && 'path' in value) return leavesOf(value.path);
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}
