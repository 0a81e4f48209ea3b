import {
  decode,
  fence,
  GstackError,
  LIMITS,
  listSome,
  openRepo,
  printable,
  readLimited,
  shortId,
} from '@gstack/core';
import {
  changesSince,
  dropThread,
  findThread,
  readThreads,
  restoreCommand,
  saveThread,
  type Thread,
} from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { cyan } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, repeated } from '../project.ts';

interface Json {
  json?: boolean;
}

interface SaveOptions extends Json {
  summary?: string;
  file?: string;
  decision?: string[];
  left?: string[];
  failed?: string[];
}

export function define(command: Command): void {
  describe(
    command,
    'Save where the work stands, so that a fresh agent can go on from there.',
    'gstack context restore',
  );
  describe(
    command.command('save'),
    'Save notes, with the git state.',
    "gstack context save --summary 'Moving carts to Redis' --left 'Port the expiry test'",
  )
    .argument('[thread]', "a name for this line of work. Default: the branch's")
    .option('--summary <text>', 'what the work is, and how far it has come')
    .option('--file <path>', 'read the summary from a file; - reads standard input')
    .option('--decision <text>', 'what was settled, and why; repeatable', repeated)
    .option('--left <text>', 'what is still to do, the next step first; repeatable', repeated)
    .option('--failed <text>', 'what was tried and did not work; repeatable', repeated)
    .option(...JSON_OPTION)
    .action(save);
  describe(
    command.command('restore'),
    'Print the notes, and what has changed since.',
    'gstack context restore',
  )
    .argument('[thread]', "Default: this branch's newest, else the newest of all")
    .option(...JSON_OPTION)
    .action(restore);
  describe(command.command('list'), 'List the threads, newest first.', 'gstack context list')
    .option(...JSON_OPTION)
    .action(list);
  describe(command.command('drop'), 'Remove a finished thread.', 'gstack context drop carts')
    .argument('<thread>')
    .option(...JSON_OPTION)
    .action(drop);
}

function save(name: string | undefined, options: SaveOptions): void {
  const repo = openRepo();
  const filed = options.file && decode(readLimited(options.file, LIMITS.answerBytes, 'The summary')).trim();
  const filled = (items?: string[]) => items?.map((item) => item.trim()).filter(Boolean);
  const thread = saveThread(repo, name, {
    summary: [options.summary, filed].filter(Boolean).join('\n\n') || undefined,
    decisions: filled(options.decision),
    left: filled(options.left),
    failed: filled(options.failed),
  });
  const resume = restoreCommand(repo, thread);
  report(options, thread, () => `Saved ${printable(thread.name)}. To go on: ${cyan(printable(resume))}`);
}

function restore(name: string | undefined, options: Json): void {
  const repo = openRepo();
  const thread = findThread(repo, name);
  if (!thread)
    throw new GstackError('state', 'No context has been saved here.', { fix: repo.command('status') });
  const since = changesSince(repo, thread.git);
  const { branch, commit, uncommitted } = thread.git;
  const place = `Saved ${timeOf(thread)} on ${branch ?? 'no branch'}${commit ? ` at ${shortId(commit)}` : ''}.`;
  const dirty = uncommitted.map((line) => line.slice(3));
  report(options, { ...thread, since }, () =>
    [
      `# ${printable(thread.name)}`,
      printable(`${place}${dirty.length > 0 ? ` Uncommitted then: ${listSome(dirty, 20)}.` : ''}`),
      fence(notesText(thread)),
      `## Since then\n${since.join('\n') || 'The branch, the commit and the list of uncommitted files are the same.'}`,
    ].join('\n\n'),
  );
}

function notesText({ summary, decisions, left, failed }: Thread): string {
  const lists = Object.entries({ 'Left to do': left, Decided: decisions, 'Tried, and failed': failed })
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) => [`${title}:`, ...items.map((item) => `- ${item}`)].join('\n'));
  const text = [summary, ...lists].filter(Boolean).join('\n\n') || 'No notes.';
  return text.split(/\r?\n/).map(printable).join('\n');
}

function list(options: Json): void {
  const threads = readThreads(openRepo());
  const lineOf = (thread: Thread) =>
    printable(
      `${timeOf(thread)}  ${thread.name}  ${thread.summary.replace(/\s+/g, ' ').slice(0, 80)}`,
    ).trimEnd();
  report(options, { threads }, () => threads.map(lineOf).join('\n') || 'No context has been saved here.');
}

function drop(name: string, options: Json): void {
  const repo = openRepo();
  const thread = findThread(repo, name);
  if (thread) dropThread(repo, thread);
  report(options, { dropped: name }, () => `Removed ${printable(name)}.`);
}

function timeOf({ saved }: Thread): string {
  return `${saved.slice(0, 16).replace('T', ' ')} UTC`;
}
