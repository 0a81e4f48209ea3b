import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type Call, isUnknown, pathFrom } from './call.ts';
import { parseFind } from './find.ts';
import { parseOptions } from './options.ts';
import { folderAbove } from './places.ts';

/** Gives the text of a file, where it is known. */
export type FileReader = (path: string) => string | undefined;

const passOn = ({ input }: Call) => input;

// A list of files is given as patterns: `find . -name dist` prints `./**/dist`.
const PRINTERS: Record<string, (call: Call, read: FileReader) => string | undefined> = {
  echo: ({ args }) => `${unescaped(args.filter((arg) => !/^-[neE]+$/.test(arg)).join(' '))}\n`,
  printf: ({ args }) => format(args),
  cat({ args, cwd, input }, read) {
    const files = parseOptions(args).operands;
    if (files.length === 0) return input;
    const texts = files.map((file) => (file === '-' ? input : read(pathFrom(cwd, file))));
    return texts.includes(undefined) ? undefined : texts.join('');
  },
  base64: ({ args, input }) =>
    input && parseOptions(args).has('-d', '-D', '--decode')
      ? Buffer.from(input, 'base64').toString()
      : undefined,
  pwd: ({ cwd }) => cwd,
  mktemp: () => join(tmpdir(), 'tmp.XXXXXXXXXX'),
  which: ({ args }) => args.at(-1),
  command: ({ args }) => (args[0] === '-v' ? args[1] : undefined),
  dirname: ({ args: [path] }) => (path && !isUnknown(path) ? dirname(path) : undefined),
  basename: ({ args: [path] }) => path && basename(path),
  realpath: ({ args, cwd }) => pathFrom(cwd, args.at(-1) ?? '.'),
  ls: ({ args }) => parseOptions(args).operands.join('\n') || '*',
  find: ({ args }) => parseFind(args).matches.join('\n'),
  git: gitPlace,
  grep: passOn,
  head: passOn,
  sort: passOn,
  tail: passOn,
  tee: passOn,
  uniq: passOn,
};

/** What a call prints, for the few programs whose output can be told without running them. */
export function printedBy(call: Call, read: FileReader): string | undefined {
  return Object.hasOwn(PRINTERS, call.name) ? PRINTERS[call.name]?.(call, read) : undefined;
}

function unescaped(text: string): string {
  return text.replace(/\\[n0]/g, '\n').replaceAll('\\t', '\t');
}

function format([template = '', ...values]: string[]): string {
  let text = '';
  let used = 0;
  do text += unescaped(template).replace(/%[sbdq]/g, () => values[used++] ?? '');
  while (used > 0 && used < values.length);
  return text;
}

function gitPlace({ args: [command, flag, path = ''], cwd }: Call): string | undefined {
  const root = command === 'rev-parse' ? folderAbove(cwd, '.git') : undefined;
  if (root === undefined) return undefined;
  if (flag === '--show-toplevel') return root;
  return /^--(absolute-)?git-(common-)?(dir|path)$/.test(flag ?? '') ? join(root, '.git', path) : undefined;
}
