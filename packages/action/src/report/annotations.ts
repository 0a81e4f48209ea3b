import { blockers, type CheckVerdict, isSatisfied, listTree, printable, type Repo } from '@gstack/core';
import type { Ruling } from '../ci/judge.ts';
import { type Shown, shownFindings } from './findings.ts';
import { lastLines, shorten } from './text.ts';

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  title: string;
  message: string;
  file?: string;
  line?: number;
}

// The runner keeps 10 of each level for a step, and 4,096 characters of each.
const PER_LEVEL = 10;
const OUTPUT_LINES = 15;
// A stack trace would push the error's own message out of those lines.
const STACK_FRAME = /^[ \t]+at .*\n/gm;

export function annotationsOf(ruling: Ruling): Annotation[] {
  const { verdict } = ruling;
  const findings = shownFindings(ruling);
  const closing = blockers(verdict);
  const byCheck = verdict.checks.map((line) => {
    const own = findings.filter(({ check }) => check === line.id);
    const explained = isSatisfied(line) || own.some(({ blocks }) => blocks);
    const level = closing.includes(line) ? 'error' : 'warning';
    return [...(explained ? [] : [ofCheck(ruling, line, level)]), ...own.map(ofFinding)];
  });
  // Checks take turns, so that one with thousands of findings does not crowd out the others.
  return (['error', 'warning', 'notice'] as const).flatMap((level) =>
    byCheck
      .flatMap((all) =>
        all
          .filter((each) => each.level === level)
          .slice(0, PER_LEVEL)
          .map((each, turn) => ({ each, turn })),
      )
      .sort((a, b) => a.turn - b.turn)
      .slice(0, PER_LEVEL)
      .map(({ each }) => each),
  );
}

function ofFinding({
  check,
  rule,
  severity,
  message,
  blocks,
  file,
  line,
  url,
  selector,
  fix,
}: Shown): Annotation {
  const parts = [message, url && `Page: ${url}`, selector && `Element: ${selector}`, fix && `Fix: ${fix}`];
  return {
    level: blocks ? 'error' : severity === 'low' ? 'notice' : 'warning',
    title: shorten(printable(`${check}: ${rule}`), 200),
    message: parts.flatMap((part) => (part ? [shorten(printable(part), 1000)] : [])).join('\n'),
    file,
    line,
  };
}

function ofCheck(
  { hearing, exhibits }: Ruling,
  { id, state, reason, fix }: CheckVerdict,
  level: Annotation['level'],
): Annotation {
  const output = exhibits.get(id)?.output ?? '';
  const parts = [
    shorten(printable(reason ?? state), 600),
    lastLines(output.replace(STACK_FRAME, ''), OUTPUT_LINES),
    fix && `Fix: ${shorten(printable(fix), 400)}`,
  ];
  const message = parts.filter(Boolean).join('\n');
  return { level, title: `${id}: ${state}`, message, ...placeIn(hearing.context.repo, output) };
}

/** The first `file:line` in a program's output that is in the repository. Another job's checkout may lie elsewhere. */
function placeIn(repo: Repo, output: string): Pick<Annotation, 'file' | 'line'> {
  const text = lastLines(output, 2000).replaceAll('\\', '/');
  const mentions = text.matchAll(/(?<![\w@./-])([\w@./-]+\.\w+)(?::|\(|", line )([1-9]\d{0,6})/g);
  const places = [...mentions]
    .filter(([, path]) => !path?.includes('node_modules/'))
    .slice(0, 30)
    .flatMap(([, path = '', line]) => {
      const parts = path.split('/').filter((part) => !/^\.*$/.test(part));
      const starts = path.startsWith('/') ? parts.keys() : [0];
      return [...starts].map((start) => ({ file: parts.slice(start).join('/'), line: Number(line) }));
    });
  if (places.length === 0) return {};
  const tracked = listTree(repo, 'HEAD', { paths: places.map(({ file }) => file), recursive: false });
  return places.find(({ file }) => tracked.some(({ path }) => path === file)) ?? {};
}
