import { spawn } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { GstackError, parseDuration, printable } from '@gstack/core';
import { type BoardAnswer, findVariants, serveBoard } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { note, report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';

interface Options {
  open: boolean;
  port?: number;
  timeout: string;
  json?: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

export function define(command: Command): void {
  describe(
    command,
    'Show design variants side by side, and wait for a choice. Exit 1: none was chosen.',
    'gstack board /tmp/variants',
  )
    .argument('<variants...>', 'self-contained HTML files, or a folder of them')
    .option('--no-open', 'only print the address')
    .option('--port <number>', 'listen on this loopback port, to forward it from another machine', Number)
    .option('--timeout <time>', 'how long to wait', '30m')
    .option(...JSON_OPTION)
    .action(board);
}

async function board(paths: string[], options: Options): Promise<void> {
  const waitMs = parseDuration(options.timeout);
  if (!waitMs || waitMs >= 2 ** 31)
    throw new GstackError('usage', `Cannot wait for "${options.timeout}".`, {
      fix: 'Give a time with its unit, such as 30m.',
    });
  const { url, answer, close } = await serveBoard(findVariants(paths), options.port);
  note(`The board is at ${url}`);
  if (options.open) {
    spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
      .on('error', () => note('No browser could be started. Open that address yourself.'))
      .unref();
  }
  const given = await Promise.race([answer, setTimeout(waitMs, undefined, { ref: false })]).finally(close);
  if (!given)
    throw new GstackError('state', `Nobody chose within ${options.timeout}.`, {
      fix: 'Run it again when the person is there.',
    });
  report(options, given, () => answerText(given));
  process.exitCode = given.choice ? 0 : 1;
}

function answerText({ choice, comment, variants }: BoardAnswer): string {
  const lines = [
    choice ? `Chosen: ${choice.label}, ${choice.file}` : 'None was chosen.',
    ...(comment ? [`Comment: ${comment}`] : []),
    ...variants.flatMap((each) => (each.comment ? [`On ${each.label} (${each.name}): ${each.comment}`] : [])),
  ];
  return lines.map((line) => printable(line.replaceAll('\n', ' '))).join('\n');
}
