import { relative, resolve, sep } from 'node:path';
import { GstackError, isInside, openRepo, parseDuration, plural, printable, type Repo } from '@gstack/core';
import {
  addLesson,
  type Lesson,
  lessonsFor,
  outdatedLessons,
  readLessons,
  removeLessons,
  searchLessons,
} from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { dim } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, repeated } from '../project.ts';

interface Options {
  file?: string[];
  olderThan?: string;
  dryRun?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    'Keep short lessons, which reach the briefs whose files they concern.',
    'gstack learn search',
  );
  describe(
    command.command('add'),
    'Add a lesson.',
    "gstack learn add 'Prices are whole cents; never divide before rounding.' --file src/billing",
  )
    .argument('<lesson...>', 'what to do, and why')
    .option(
      '--file <glob>',
      'a file, folder or glob that it concerns; repeatable. Default: all work',
      repeated,
    )
    .option(...JSON_OPTION)
    .action(add);
  describe(
    command.command('search', { isDefault: true }).alias('list'),
    'List the lessons that hold all the words.',
    'gstack learn search cents',
  )
    .argument('[words...]')
    .option('--file <path>', 'only those that a change to this file would be shown', repeated)
    .option(...JSON_OPTION)
    .action(search);
  describe(
    command.command('prune'),
    'Remove these lessons, or those whose files are gone.',
    'gstack learn prune --dry-run',
  )
    .argument('[ids...]')
    .option('--older-than <time>', 'also those added before then, such as 52w')
    .option('--dry-run', 'only list them')
    .option(...JSON_OPTION)
    .action(prune);
}

function add(words: string[], options: Options): void {
  const repo = openRepo();
  const lesson = addLesson(repo, words.join(' '), fromTheTop(repo, options.file));
  report(options, lesson, () => `Added ${lesson.path}. Commit it with your work.`);
}

function search(words: string[], options: Options): void {
  const repo = openRepo();
  const found = searchLessons(readLessons(repo), words);
  const lessons = options.file ? lessonsFor(found, fromTheTop(repo, options.file)) : found;
  report(options, { lessons }, () => lessons.map(lineOf).join('\n') || 'There is no such lesson.');
}

function prune(ids: string[], options: Options): void {
  const repo = openRepo();
  const all = readLessons(repo);
  const named = ids.map((id) => {
    const lesson = all.find((each) => each.id === id);
    if (lesson) return lesson;
    throw new GstackError('usage', `No lesson has the id "${printable(id)}".`, {
      fix: repo.command('learn search'),
    });
  });
  const age = options.olderThan === undefined ? Number.POSITIVE_INFINITY : parseDuration(options.olderThan);
  if (age === undefined)
    throw new GstackError('usage', `"${options.olderThan}" is not a time.`, {
      fix: 'Give one with its unit, such as 52w.',
    });
  const old = all.filter(({ added }) => Date.now() - Date.parse(added) > age);
  const pruned = [...new Set([...(ids.length > 0 ? named : outdatedLessons(repo, all)), ...old])];
  if (!options.dryRun) removeLessons(repo, pruned);
  const verb = options.dryRun ? 'Would remove' : 'Removed';
  report(options, { pruned }, () =>
    [...pruned.map(lineOf), `${verb} ${plural(pruned.length, 'lesson')}.`].join('\n'),
  );
}

/** Paths are typed from where the person stands. A bare pattern such as `*.sql` holds at any depth. */
function fromTheTop(repo: Repo, globs: string[] = []): string[] {
  return globs.map((glob) => {
    if (!isInside(repo.root, resolve(glob)))
      throw new GstackError('usage', `${printable(glob)} is outside the repository.`, {
        fix: 'Name a path inside it.',
      });
    const bare = glob.includes('*') && !glob.includes('/');
    return bare ? glob : relative(repo.root, resolve(glob)).replaceAll(sep, '/') || '**';
  });
}

function lineOf({ id, text, files }: Lesson): string {
  return `${dim(printable(id))}  ${printable(text)}${files.length > 0 ? dim(`  ${printable(files.join(', '))}`) : ''}`;
}
