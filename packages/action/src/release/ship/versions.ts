// Where projects keep their version. Only the number is replaced, so every other byte stays.
import { GstackError } from '@gstack/core';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';

interface Place {
  start: number;
  value: string;
}

/** Finds the project's own version in a file. `name` is the project's, which a lockfile lists it under. */
type Finder = (text: string, name: string) => Place[];

const LOCKED_JSON: Finder = (text) => [
  ...inJson(text, ['version']),
  ...inJson(text, ['packages', '', 'version']),
];
const LOCKED_TOML: Finder = (text, name) => {
  const tidy = (word: string) => word.toLowerCase().replace(/[-_.]+/g, '-');
  const entries = [
    ...text.matchAll(/^name = "([^"]+)"\r?\nversion = "([^"]+)"(?!\r?\nsource = "registry)/dgm),
  ];
  const own = entries.filter((entry) => tidy(entry[1] ?? '') === tidy(name));
  return own.map((entry) => ({ start: entry.indices?.[2]?.[0] ?? 0, value: entry[2] ?? '' }));
};

const FINDERS: Record<string, Finder> = {
  'package.json': (text) => inJson(text, ['version']),
  'package-lock.json': LOCKED_JSON,
  'npm-shrinkwrap.json': LOCKED_JSON,
  'pyproject.toml': (text) => inToml(text, 'version'),
  'uv.lock': LOCKED_TOML,
  'Cargo.toml': (text) => inToml(text, 'version'),
  'Cargo.lock': LOCKED_TOML,
  VERSION: (text) => firstGroup(/^\uFEFF?\s*v?(\d\S*)\s*$/d.exec(text), 0),
};

export const VERSION_FILES = Object.keys(FINDERS);
/** The first of these that has a version is the project's. */
export const MANIFESTS = ['VERSION', 'package.json', 'pyproject.toml', 'Cargo.toml'];

export function versionIn(path: string, text: string): string | undefined {
  return FINDERS[path]?.(text, '')[0]?.value;
}

export function projectName(toml: string): string {
  return inToml(toml, 'name')[0]?.value ?? '';
}

/** Replaces the project's version where it is one of `from`. */
export function withVersion(
  path: string,
  text: string,
  change: { name: string; from: string[]; to: string },
): string {
  const places = (FINDERS[path]?.(text, change.name) ?? []).filter(({ value }) =>
    change.from.includes(value),
  );
  return places
    .sort((a, b) => b.start - a.start)
    .reduce(
      (edited, { start, value }) => edited.slice(0, start) + change.to + edited.slice(start + value.length),
      text,
    );
}

function inJson(text: string, path: string[]): Place[] {
  const tree = parseTree(text.replace(/^\uFEFF/, ' '));
  const node = tree && findNodeAtLocation(tree, path);
  return node?.type === 'string' ? [{ start: node.offset + 1, value: node.value }] : [];
}

function inToml(text: string, key: string): Place[] {
  const line = new RegExp(`^${key}\\s*=\\s*["']([^"'\\n]+)["']`, 'dm');
  return [...text.matchAll(/^\uFEFF?\[(?:project|tool\.poetry|package)\]/gm)].flatMap(({ index }) => {
    const [table = ''] = text.slice(index).split(/\n\[/, 1);
    return firstGroup(line.exec(table), index);
  });
}

function firstGroup(match: RegExpExecArray | null, offset: number): Place[] {
  return match?.[1] ? [{ start: offset + (match.indices?.[1]?.[0] ?? 0), value: match[1] }] : [];
}

export type Level = 'major' | 'minor' | 'patch';
const EXACT = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

export function checkBump(bump: string | undefined): void {
  if (bump === undefined || ['major', 'minor', 'patch', 'none'].includes(bump) || EXACT.test(bump)) return;
  throw new GstackError('usage', `--bump cannot be "${bump}".`, {
    fix: 'Give major, minor, patch, none, or a version such as 2.0.0.',
  });
}

/** Undefined when the version is not three plain numbers, since only its project knows what comes next. */
export function nextVersion(version: string, bump: string): string | undefined {
  if (EXACT.test(bump)) return bump;
  if (!/^\d{1,3}\.\d+\.\d+$/.test(version)) return undefined;
  const [major = 0, minor = 0, patch = 0] = version.split('.').map(Number);
  if (bump === 'major') return `${major + 1}.0.0`;
  return bump === 'minor' ? `${major}.${minor + 1}.0` : `${major}.${minor}.${patch + 1}`;
}
