import { stripVTControlCharacters } from 'node:util';
import type { Outcome, RunOptions } from '@gstack/checks';
import { type Check, formatDuration, listSome, printable } from '@gstack/core';
import { dim, green, isLive, red } from './style.ts';
import { note, writeTo } from './terminal.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\x1b[K';

/** On stderr: one line that redraws in a terminal, plain lines elsewhere, and the output of failures only. */
export function showProgress(): Required<Pick<RunOptions, 'onStart' | 'onFinish'>> {
  const running = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;
  let frame = 0;
  const draw = () => {
    const names = [...running].map(
      ([id, since]) => `${id} ${Math.floor((performance.now() - since) / 1000)}s`,
    );
    const line = `${FRAMES[frame++ % FRAMES.length]} ${names.join(', ')}`;
    writeTo(2, CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  };

  return {
    onStart({ id }) {
      if (!isLive()) return note(`gstack: running ${id}`);
      running.set(id, performance.now());
      timer ??= setInterval(draw, 100).unref();
      draw();
    },
    onFinish(check, outcome) {
      if (running.delete(check.id)) writeTo(2, CLEAR_LINE);
      note(finishedText(check, outcome));
      if (running.size > 0) return draw();
      clearInterval(timer);
      timer = undefined;
    },
  };
}

function finishedText({ id }: Check, { state, durationMs, output = '', differences = [] }: Outcome): string {
  const verb = state === 'error' ? 'could not decide' : state;
  const line = `gstack: ${id} ${(state === 'passed' ? green : red)(verb)} ${dim(`in ${formatDuration(durationMs)}`)}`;
  if (state === 'passed') return line;
  const apart = `  It ran in a private checkout, without what only the working tree has in ${printable(listSome(differences))}`;
  return [line, ...quoteOutput(output), ...(differences.length > 0 ? [apart] : [])].join('\n');
}

/** A program's output as lines that can only be text. */
export function quoteOutput(output: string): string[] {
  const printed = stripVTControlCharacters(output).trimEnd();
  const lines = printed ? printed.split(/\r*\n|\r/) : [];
  return lines.map((each) => `  ${dim('|')} ${printable(each.replaceAll('\t', '    '))}`);
}
