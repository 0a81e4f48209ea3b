import type { ReleaseStep, Stop, Watcher } from '@gstack/action';
import { explainChecks, printable } from '@gstack/core';
import { quoteOutput, showProgress } from './progress.ts';
import { cyan, dim, green, red } from './style.ts';
import { note, print } from './terminal.ts';
import { paint } from './verdict.ts';

const MARKS: Record<ReleaseStep['state'], () => string> = {
  done: () => green('✓'),
  skipped: () => dim('-'),
  planned: () => cyan('→'),
  failed: () => red('✗'),
};

/** Prints each step as it ends: on stdout, unless that is kept for JSON. */
export function showSteps({ json }: { json?: boolean }): Watcher {
  return {
    ...showProgress(),
    onStep: ({ name, state, detail }) =>
      (json ? note : print)(`${MARKS[state]()} ${name.padEnd(12)}  ${printable(detail)}`),
    onNote: (line) => note(dim(`gstack: ${printable(line)}`)),
    onOutput: (line) => quoteOutput(line).map(note),
  };
}

export function stopLines({ verdict, output, fix, undo }: Stop): string[] {
  return [
    ...explainChecks(verdict?.checks ?? [], paint),
    ...quoteOutput(output?.trim() ?? ''),
    ...(undo ? [`To go back: ${cyan(undo)}`] : []),
    ...(fix ? [`Fix: ${cyan(printable(fix))}`] : []),
  ];
}
