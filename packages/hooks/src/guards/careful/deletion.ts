import { existsSync } from 'node:fs';
import { basename, extname, relative } from 'node:path';
import { isInside, plural } from '@gstack/core';
import { type Call, hasGlob, isUnknown, pathFrom, withSlashes } from '../../shell/call.ts';
import { parseOptions } from '../../shell/options.ts';
import { folderAbove } from '../../shell/places.ts';
import { entryPath, expandGlob, isFolder, nameIn } from '../paths.ts';
import { namedWrites, OTHER_HOST, type Write } from '../writes.ts';
import type { Danger } from './danger.ts';
import { disposable, isPrecious } from './disposable.ts';
import { changedFiles, isIgnored, nameFiles, trackedFiles, untrackedFiles } from './worktree.ts';

const SOURCE_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|cs|php|ex|sh|sql|s?css|html|md|ya?ml|toml|tf)$/;
const INSTEAD = 'For tracked files, `git rm -r` refuses to lose uncommitted work.';

export function looksLikeSource(path: string): boolean {
  return SOURCE_FILE.test(path);
}

/** Each target is judged by itself: `rm -rf node_modules src` is half routine. */
export function deletionDangers(call: Call, calls: readonly Call[], home: string): Danger[] {
  if (call.name === 'dd' && call.args.some((arg) => /^of=\/dev\/(?!null|zero|std|shm|fd)/.test(arg))) {
    return [{ rule: 'delete-files', loses: 'everything on that device' }];
  }
  return removalsOf(call).flatMap(({ path: written, how }) => {
    const path = written.startsWith('${') || call.remote ? written : entryPath(written);
    if (isRemade(path, calls)) return [];
    const loses = lossOf({ path, how }, call, home);
    const instead = call.remote || !isInside(home, path) || path.startsWith('${') ? undefined : INSTEAD;
    return loses ? { rule: 'delete-files', loses, instead, path } : [];
  });
}

function removalsOf(call: Call): Write[] {
  const { name, args, cwd } = call;
  if (name === 'rsync') {
    const options = parseOptions(args, '-e= --exclude= --include=');
    const target = options.operands.at(-1)?.replace(OTHER_HOST, '${REMOTE}/');
    const deletes = args.some((arg) => arg.startsWith('--del')) && !options.has('-n');
    return deletes && target ? [{ path: pathFrom(cwd, target), how: 'erase' }] : [];
  }
  // Without force, `git rm` refuses to lose anything that a commit does not hold.
  if (name === 'git' && !parseOptions(args, '--force').has('-f', '--force')) return [];
  const writes = namedWrites(call);
  if (name === 'truncate') return writes.map(({ path }) => ({ path, how: 'erase' }));
  if (printsNothing(call)) {
    return call.outputs
      .filter((path) => existsSync(path) || isPrecious(path))
      .map((path) => ({ path, how: 'erase' }));
  }
  if (name === 'mv' && args.at(-1) === '/dev/null') return writes.map(({ path }) => ({ path, how: 'erase' }));
  return writes.filter(({ how }) => how === 'remove' || how === 'erase');
}

/** Then its redirect empties a file. */
function printsNothing({ name, args }: Call): boolean {
  return ['', ':', 'true'].includes(name) || (name === 'cat' && String(args) === '/dev/null');
}

/** A folder that is not there, and that the line itself makes. */
function isRemade(path: string, calls: readonly Call[]): boolean {
  const makers = calls.filter(
    ({ name, args }) => name === 'mkdir' || (name === 'git' && args[0] === 'clone'),
  );
  const made = makers.flatMap(({ args, cwd }) => args.map((arg) => pathFrom(cwd, arg)));
  return !isUnknown(path) && !existsSync(path) && made.some((folder) => isInside(path, folder));
}

function lossOf({ path, how }: Write, call: Call, home: string): string | undefined {
  const known = !call.remote && !path.startsWith('${');
  const root = (known && folderAbove(path, '.git')) || home;
  const inProject = known && isInside(root, path);
  const shown = inProject ? relative(home, path) || 'the whole project' : path.replace('${REMOTE}/', '');

  // A repository that was cloned into a temporary or generated folder goes with it.
  const verdict = disposable(path, home);
  if (verdict === 'surely') return undefined;
  if (verdict && (!inProject || trackedFiles(root, path).length === 0)) return undefined;
  if (isPrecious(path))
    return basename(path) === '.git'
      ? `${shown}: all history that is not pushed`
      : `${shown}, which git may not hold`;

  const isFile = existsSync(path) ? !isFolder(path) : /^\.[a-z]\w{0,4}$/.test(extname(path));
  const many = hasGlob(path) || (isUnknown(path) && call.parent?.name === 'xargs');
  const wipes = ['shred', 'truncate'].includes(call.name) || printsNothing(call);
  if (!many && !wipes && (how === 'remove' || isFile))
    return lossOfFile(path, shown, inProject ? root : undefined);
  if (!inProject) return isUnknown(path) ? `${shown}, which could be anything` : shown;

  if (isAllIgnored(root, path)) return undefined;
  const tracked = trackedFiles(root, path);
  // A pattern for scratch files, such as `shot-*.png`, that takes nothing which git knows.
  const narrow = many && how === 'remove' && /\.\w+$/.test(path) && !looksLikeSource(path);
  if (narrow && tracked.length === 0) return undefined;
  const unsaved = [...changedFiles(root, [path]), ...untrackedFiles(root, [path])];
  const counted = tracked.length > 0 ? `: ${plural(tracked.length, 'tracked file')}` : '';
  return `${shown}${counted}${unsaved.length > 0 ? `, with uncommitted work in ${nameFiles(unsaved, '')}` : ''}`;
}

function isAllIgnored(root: string, path: string): boolean {
  const matches = expandGlob(path);
  const some = matches.length > 0 && matches.length <= 20 && !path.includes('**') ? matches : [path];
  return (
    some.every((each) => isIgnored(root, each) && !isPrecious(each)) && trackedFiles(root, path).length === 0
  );
}

/** Removing one file is everyday work, unless it is outside the project or holds changes that git has not seen. */
function lossOfFile(path: string, shown: string, root: string | undefined): string | undefined {
  if (isUnknown(path)) return undefined;
  if (!root || withSlashes(path).includes('/.git/')) return shown;
  return existsSync(path) && changedFiles(root).includes(nameIn(root, path))
    ? `the uncommitted changes in ${shown}`
    : undefined;
}
