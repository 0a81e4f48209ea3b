import { decode, inScope, isBinary } from '@gstack/core';
import { languageOf } from './code/languages.ts';
import { leakHits, sizeHits } from './file-rules.ts';
import type { Rule, TextRule } from './rule-schema.ts';
import { secretHits } from './secrets.ts';
import {
  type Hit,
  isScript,
  isTestOrExample,
  LARGEST_READ,
  lineFinder,
  MB,
  notScanned,
  type Source,
} from './source.ts';
import { withLines } from './suppress.ts';

const LARGEST_PARSED = MB;
const MINIFIED_LINE = 1000;
const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$|(^|\/)action\.ya?ml$/;

export type Scanner = (source: Source) => Promise<Hit[]>;

/** Finds every problem in a whole file. */
export function scannerFor(rules: Rule[]): Scanner {
  const scoped = rules.map((rule) => ({ rule, applies: inScope(rule) }));
  return async (source) => {
    const { path, bytes } = source;
    if (!bytes || isBinary(bytes)) {
      const why = bytes ? 'It is binary.' : `It is over the limit of ${LARGEST_READ / MB} MB.`;
      return [notScanned(path, `Not scanned. ${why}`), ...leakHits(source, undefined), ...sizeHits(source)];
    }
    const text = decode(bytes);
    const due = scoped
      .filter(({ rule }) => rule.keywords?.some((word) => text.includes(word)) ?? true)
      .flatMap(({ rule, applies }) => (applies(path) ? [atPath(rule, path)] : []));
    const hits = [
      ...secretHits(text, path),
      ...leakHits(source, text),
      ...due.flatMap((rule) => ('regex' in rule ? textHits(rule, text, path) : [])),
      ...(await codeHitsIn(source, text, due)),
      ...(WORKFLOW.test(path) ? (await import('./workflows.ts')).workflowHits(text, path) : []),
    ];
    return withLines(hits, text);
  };
}

/** Only what leaks, for versions of a file that are in the history and nowhere else. */
export function scanForLeaks(source: Source): Hit[] {
  const { path, bytes } = source;
  if (!bytes) return [notScanned(path, `Not scanned. It is over the limit of ${LARGEST_READ / MB} MB.`)];
  if (isBinary(bytes)) return leakHits(source, undefined);
  const text = decode(bytes);
  return withLines([...secretHits(text, path), ...leakHits(source, text)], text);
}

function atPath(rule: Rule, path: string): Rule {
  const { severity } = rule;
  const inTests = isTestOrExample(path) && rule.inTests;
  const lower = inTests || (isScript(path) && rule.inScripts);
  if (!lower) return rule;
  if (typeof severity === 'string') return { ...rule, severity: lower };
  // What a script takes from a request does not come from the person who runs it.
  const lowered = Object.entries(severity).map(([origin, own]) => [
    origin,
    origin === 'request' && !inTests ? own : lower,
  ]);
  return { ...rule, severity: Object.fromEntries(lowered) } as Rule;
}

function textHits({ id, severity, message, fix, regex, skip }: TextRule, text: string, file: string): Hit[] {
  const kept = skip ? text.replace(new RegExp(skip, 'gim'), (part) => part.replace(/[^\n]/g, ' ')) : text;
  const lineAt = lineFinder(kept);
  return [...kept.matchAll(new RegExp(regex, 'gim'))].map((match) => {
    return { rule: id, severity, message, fix, file, line: lineAt(match.index), identity: match[0].trim() };
  });
}

async function codeHitsIn({ path, size }: Source, text: string, rules: Rule[]): Promise<Hit[]> {
  const language = languageOf(path);
  const isMinified = size > 10 * MINIFIED_LINE && size > MINIFIED_LINE * lineFinder(text)(text.length);
  if (!language) return [];
  if (isMinified || size > LARGEST_PARSED) {
    const why = isMinified ? 'It is minified' : `It is over the limit of ${LARGEST_PARSED / MB} MB`;
    return [notScanned(path, `Searched for secrets, but not scanned as code. ${why}.`)];
  }
  const { codeHits } = await import('./code/match.ts');
  const own = rules.flatMap((rule) => ('rule' in rule && rule.language === language.name ? [rule] : []));
  return codeHits({ path, text, language }, own);
}

const AT_ONCE = 4;

/** Scans a few files at once, since they are parsed on other threads. Keeps only the files with hits. */
export async function scanAll(scan: Scanner, sources: Iterator<Source>): Promise<Map<string, Hit[]>> {
  const found = new Map<string, Hit[]>();
  const work = async () => {
    for (let next = sources.next(); !next.done; next = sources.next()) {
      const hits = await scan(next.value);
      if (hits.length > 0) found.set(next.value.path, hits);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return found;
}
