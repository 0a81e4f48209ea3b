// What a change is called, in Conventional Commits form.
import { join } from 'node:path';
import { digestOf, listSome, type Repo, readText, recall, shallowEdge, writeAtomic } from '@gstack/core';
import type { Level } from './versions.ts';

/** What a person or the ship role wrote. It is kept for the branch, so a second run needs no options. */
export interface Notes {
  title?: string;
  what?: string;
  why?: string;
  how?: string;
  changelog?: string;
  bump?: string;
  /** For work that is not committed yet. It holds while HEAD is `messageOn`. */
  message?: string;
  messageOn?: string;
  /** What ship last made from the messages. While nobody has changed these, they follow later commits. */
  madeVersion?: string;
  madeEntry?: string;
}

const CONVENTIONAL =
  /^(feat|fix|perf|refactor|docs|test|build|ci|style|chore|revert)(\([^()]+\))?(!)?: (\S.*)/;
const OWN_COMMIT = /^chore(\(release\))?: (add gstack records|release \S+|update the changelog)$/;
const WORDS: [RegExp, string][] = [
  [/^(feat|feature|add|adds|added|implement|support)\b/i, 'feat'],
  [/^(fix|fixes|fixed|bugfix|hotfix)\b/i, 'fix'],
  [/^docs?\b/i, 'docs'],
];

/** Adds the given notes to those that are kept, and gives them all. */
export function notesFor(repo: Repo, branch: string, given: Notes, { keep }: { keep: boolean }): Notes {
  // The reflog starts with the branch, so a later branch of the same name starts with no notes.
  const born = repo.git
    .lines(['reflog', 'show', '--date=unix', '--format=%H %gd', `refs/heads/${branch}`, '--'])
    .at(-1);
  const file = join(repo.cacheFolder(), `ship-1-${digestOf([branch, born]).slice(0, 16)}.json`);
  const stated = Object.entries(given).filter(([, text]) => text?.trim());
  const added = Object.fromEntries(
    stated.map(([key, text]) => [key, text.replaceAll('\r\n', '\n').trimEnd()]),
  );
  const notes = { ...JSON.parse(readText(file) ?? '{}'), ...added };
  if (keep && stated.length > 0) writeAtomic(file, JSON.stringify(notes));
  return notes;
}

/** The messages of the branch's own work, oldest first. */
export function messagesOver(repo: Repo, head: string, base: string): string[] {
  const plain = [
    'log',
    '-z',
    '--reverse',
    '--no-merges',
    '--no-show-signature',
    '--encoding=UTF-8',
    '--format=%B',
  ];
  const args = [...plain, head, `^${base}`, '--'];
  const question = { objects: [head, base], asked: [args, shallowEdge(repo)] };
  return recall(repo, question, () => repo.git.fields(args)).filter(
    (message) => !OWN_COMMIT.test(subjectOf(message)) && !/^(fixup|squash)! /.test(message),
  );
}

export function subjectOf(message: string): string {
  return message.trim().split(/\r?\n/)[0] ?? '';
}

/** A message that has no type gets one from its first word, or from the branch's name. */
export function conventional(message: string, branch: string): string {
  const text = message.trim();
  if (CONVENTIONAL.test(text)) return text;
  const type = [text, branch].map((each) => WORDS.find(([word]) => word.test(each))?.[1]).find(Boolean);
  return `${type ?? 'chore'}: ${text.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`;
}

export function levelOf(messages: string[], version: string): Level {
  const parsed = messages.map((message) => CONVENTIONAL.exec(message));
  const breaks =
    parsed.some((match) => match?.[3]) || messages.some((each) => /^BREAKING[ -]CHANGE: /m.test(each));
  // Going to 1.0 is a decision, not a side effect.
  if (breaks) return version.startsWith('0.') ? 'minor' : 'major';
  return parsed.some((match) => match?.[1] === 'feat') ? 'minor' : 'patch';
}

/** The weightiest of the messages, or the branch's name in words. */
export function titleOf(messages: string[], branch: string): string {
  const subjects = messages.map(subjectOf);
  const first = [/^\w+(\(.*\))?!:/, /^feat\b/, /^fix\b/, /./].flatMap((kind) =>
    subjects.filter((each) => kind.test(each)),
  )[0];
  return first ?? conventional(branch.replace(/.*\//, '').replace(/[-_]+/g, ' '), branch);
}

export function describeFiles(paths: string[]): string {
  return `chore: update ${listSome(paths, 2)}`;
}

/** What users would notice; everything, when they would notice nothing. */
export function entriesOf(messages: string[]): string[] {
  const parsed = messages.map((message) => {
    const [, type = '', , breaks, text = ''] = CONVENTIONAL.exec(message) ?? [];
    const sentence = text.replace(/^[a-z](?=[a-z]*(\s|$))/, (first) => first.toUpperCase());
    return {
      noticed: breaks || /^(feat|fix|perf|revert)$/.test(type),
      text: `${breaks ? 'Breaking: ' : ''}${sentence}`,
    };
  });
  const noticed = parsed.filter((each) => each.noticed);
  return [...new Set((noticed.length > 0 ? noticed : parsed).map(({ text }) => text))];
}
