// Joins one hook script, whoever wrote it, and leaves it again.
import { existsSync, lstatSync, renameSync } from 'node:fs';
import { type Edits, listFolder, withMarkedLines, withoutMarkedLines } from '@gstack/core';
import { joinLines } from '../launcher/join.ts';
import { isExecutable } from './folder.ts';

const SHEBANG = '#!/bin/sh\n';
const ASIDE = '.before-gstack';
// The same name under another hook manager's suffix, such as `pre-commit.legacy`, must find it too.
const callAside = (hook: string) => `${SHEBANG}exec "\${0%/*}/${hook}${ASIDE}" "$@"\n`;
const SHELL_SCRIPT = /^(?!#!)|^#!.*\b(ba|da|z|k|a)?sh\b/;
// husky 8 starts the script again from this line, so ours go after it.
const HEAD = /^(#!.*\n)?(\s*(#.*\n\s*)*\. .*_\/husky\.sh.*\n)?/;

/** A script that git, or a hook manager, starts by itself. */
export function joinScript(edits: Edits, path: string, hook: string): void {
  const old = edits.read(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  const joined = old !== undefined && withoutMarkedLines(old) !== old;
  const aside = asidePath(path, hook);
  if (isLink || (old !== undefined && !joined && !canJoin(path, old))) {
    renameSync(path, aside);
    edits.whenUndone(() => renameSync(aside, path));
  }
  // Git ignored a script that was not executable, and so it stays.
  const text = edits.read(path) ?? (isExecutable(aside) ? callAside(hook) : SHEBANG);
  edits.write(path, withOurLines(text, joinLines(hook)), { executable: true });
}

function canJoin(path: string, text: string): boolean {
  return isExecutable(path) && SHELL_SCRIPT.test(text) && !/[\0\uFFFD]/.test(text);
}

/** After a kill between the rename and the write, this is all that shows of the hook. */
export function hasScriptAside(folder: string): boolean {
  return listFolder(folder).some((name) => name.endsWith(ASIDE));
}

function asidePath(path: string, hook: string): string {
  return path.replace(/[^/\\]+$/, hook + ASIDE);
}

/** No shell runs a script with CRLF line ends, so those go. */
export function withOurLines(script: string, lines: string[]): string {
  const text = script.replaceAll('\r\n', '\n');
  return withMarkedLines(text, lines, HEAD.exec(text)?.[0].length);
}

export function leaveScript(edits: Edits, path: string, hook: string): void {
  const text = edits.read(path);
  const rest = text && withoutMarkedLines(text);
  if (rest === text) return;
  const onlyOurs = rest === undefined || rest === SHEBANG || rest === callAside(hook);
  edits.write(path, onlyOurs ? undefined : rest);
  const aside = asidePath(path, hook);
  if (!existsSync(path) && lstatSync(aside, { throwIfNoEntry: false })) renameSync(aside, path);
}
