// What a model behind an API can do: read and search the masked copy of the subject.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Git, isInside, readText } from '@gstack/core';
import { type ToolSet, tool } from 'ai';
import * as z from 'zod';

const LINES_AT_ONCE = 400;
const LONGEST_RESULT = 24_000;

function capped(text: string): string {
  return text.length > LONGEST_RESULT ? `${text.slice(0, LONGEST_RESULT)}\n(cut short)` : text;
}

export function readingTools(folder: () => string): ToolSet {
  const grep = (args: string[], glob: string | undefined) => {
    // The ceiling keeps git from taking a repository above the copy for its own.
    const git = new Git(folder()).with({ GIT_CEILING_DIRECTORIES: dirname(folder()) });
    if (glob?.split('/').includes('..') || /^[/:]/.test(glob ?? ''))
      return 'Give a glob within the repository.';
    const { stdout, stderr } = git.attempt([
      'grep',
      '--no-index',
      '--no-color',
      ...args,
      '--',
      ...(glob ? [glob] : []),
    ]);
    return capped(stdout.toString() || stderr || 'Nothing matches.');
  };
  const glob = z.string().optional().describe('Only these files, such as src/*.ts');
  return {
    read_file: tool({
      description: `Reads up to ${LINES_AT_ONCE} lines of a file, as it is after the change.`,
      inputSchema: z.object({ path: z.string(), fromLine: z.number().optional() }),
      execute({ path, fromLine = 1 }) {
        const file = join(folder(), path);
        if (!isInside(folder(), file) || !statSync(file, { throwIfNoEntry: false })?.isFile())
          return 'There is no such file.';
        const lines = (readText(file) ?? '').split('\n').map((line, at) => `${at + 1}\t${line}`);
        const start = Math.max(fromLine - 1, 0);
        return capped([`${lines.length} lines`, ...lines.slice(start, start + LINES_AT_ONCE)].join('\n'));
      },
    }),
    search: tool({
      description: 'Finds the lines that match an extended regular expression.',
      inputSchema: z.object({ pattern: z.string(), glob }),
      execute: (input) => grep(['-n', '-E', '-e', input.pattern], input.glob),
    }),
    list_files: tool({
      description: 'Lists files.',
      inputSchema: z.object({ glob }),
      execute: (input) => grep(['-l', '-e', ''], input.glob),
    }),
  };
}
