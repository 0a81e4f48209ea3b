// One Markdown file for each lesson, so that two branches never conflict. They lie among the sprints' documents,
// which are no part of content: learning something makes no check stale.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import {
  GstackError,
  matchesAny,
  printable,
  type Repo,
  readText,
  SPRINTS_FOLDER,
  sha256,
  unlessMissing,
  writeAtomic,
} from '@gstack/core';

const LESSONS_FOLDER = `${SPRINTS_FOLDER}/_lessons`;
const LESSON_LENGTH = 500;

export interface Lesson {
  id: string;
  text: string;
  /** Paths or globs. A lesson with none concerns all work. */
  files: string[];
  /** The day it was added, if its file says. */
  added: string;
  path: string;
}

const STAMP = /^<!-- gstack lesson v1 (\S*) -->$/m;
const PLAIN_PATH = /^\w[\w./-]*\w$/;
const CONCERNS = /^Concerns: `(.+)`[ \t]*$/gm;

/** Newest first. */
export function readLessons(repo: Repo): Lesson[] {
  const entries = unlessMissing(() => readdirSync(repo.path(LESSONS_FOLDER), { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => entry.isFile() && entry.name.endsWith('.md'))
    .map(({ name }) => {
      const path = `${LESSONS_FOLDER}/${name}`;
      const source = readText(repo.path(path)) ?? '';
      return {
        id: name.slice(0, -'.md'.length),
        text: oneLine(source.replace(STAMP, '').replace(CONCERNS, '').replace(/^> /gm, '')),
        files: [...source.matchAll(CONCERNS)].map(([, glob = '']) => glob),
        added: STAMP.exec(source)?.[1] ?? '',
        path,
      };
    })
    .filter(({ text }) => text)
    .sort((a, b) => Number(a.added < b.added) - Number(a.added > b.added));
}

/** Those about the files come before the general ones, which a budget should cut first. */
export function lessonsFor(lessons: Lesson[], paths: string[]): Lesson[] {
  return [
    ...lessons.filter((lesson) => concernsAny(lesson, paths)),
    ...lessons.filter(({ files }) => files.length === 0),
  ];
}

/** Adding the same words again widens the lesson to the new files. */
export function addLesson(repo: Repo, words: string, globs: string[]): Lesson {
  const text = oneLine(words);
  if (!text || text.length > LESSON_LENGTH) {
    throw new GstackError(
      'usage',
      `A lesson has 1 to ${LESSON_LENGTH} characters, and this has ${text.length}.`,
      {
        fix: 'Say in a sentence or two what to do, and why.',
      },
    );
  }
  const known = readLessons(repo).find((lesson) => lesson.text === text);
  const files = [...new Set([...(known?.files ?? []), ...globs])];
  const id = known?.id ?? sha256(text).slice(0, 8);
  const lesson = {
    id,
    text,
    files,
    added: new Date().toISOString().slice(0, 10),
    path: `${LESSONS_FOLDER}/${id}.md`,
  };
  // The text is a quotation, so that it can never be read as one of the other lines.
  const parts = [
    `<!-- gstack lesson v1 ${lesson.added} -->`,
    `> ${text}`,
    ...files.map((glob) => `Concerns: \`${printable(glob)}\``),
  ];
  writeAtomic(repo.path(lesson.path), `${parts.join('\n\n')}\n`, { draftFolder: repo.cacheFolder() });
  return lesson;
}

/** Those that hold every word, in their text or their files. */
export function searchLessons(lessons: Lesson[], words: string[]): Lesson[] {
  const wanted = words.flatMap((word) => word.toLowerCase().normalize().split(/\s+/));
  return lessons.filter(({ text, files }) => {
    const all = [text, ...files].join(' ').toLowerCase().normalize();
    return wanted.every((word) => all.includes(word));
  });
}

/** Lessons all of whose files are gone. */
export function outdatedLessons(repo: Repo, lessons: Lesson[]): Lesson[] {
  const gone = new Set(repo.git.fields(['ls-files', '-z', '--deleted']));
  const paths = repo.git
    .fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    .filter((path) => !gone.has(path));
  return lessons.filter(
    (lesson) =>
      lesson.files.length > 0 &&
      !lesson.files.some((file) => existsSync(repo.path(file))) &&
      !concernsAny(lesson, paths),
  );
}

export function removeLessons(repo: Repo, lessons: Lesson[]): void {
  for (const { path } of lessons) rmSync(repo.path(path));
}

// Compiling a glob is the slow part of reading a lesson, and most name a plain file or folder.
function concernsAny({ files }: Lesson, paths: string[]): boolean {
  return files.some((glob) =>
    PLAIN_PATH.test(glob)
      ? paths.some((path) => `${path}/`.startsWith(`${glob}/`))
      : paths.some(matchesAny([glob])),
  );
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
