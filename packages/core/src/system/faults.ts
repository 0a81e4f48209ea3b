// What the operating system refused, whether it told us or a git that we ran.
import { existsSync, statfsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { GstackError, systemCode } from '../errors.ts';

const NEARLY_FULL = 1024 * 1024;
// git often leaves the cause out.
const GIT_COULD_NOT_WRITE =
  /(unable to|failed to|could ?n.t|cannot) (write|create|add|copy|mkdir)|write error|insufficient permission|Permission denied$|Read-only file system/im;
const MAKE_WRITABLE = 'Check who owns that path, and that no sandbox has made it read-only.';
const PATH_FIXES: Record<string, string> = {
  ENOENT: 'Check the path.',
  EISDIR: 'Name a file, not a folder.',
};

export function isDenied(error: unknown): boolean {
  return ['EACCES', 'EPERM', 'EROFS'].includes(systemCode(error) ?? '');
}

/** One command or sentence that mends an error, if there is one. */
export function remedyFor(error: unknown): string | undefined {
  const code = systemCode(error) ?? '';
  if (code === 'ENOSPC' || code === 'EDQUOT') return freeSpace();
  if (error instanceof GstackError) return error.code === 'git' ? remedyForGit(error) : error.fix;
  return isDenied(error) ? MAKE_WRITABLE : PATH_FIXES[code];
}

function remedyForGit({ message, fix }: GstackError): string | undefined {
  if (/No space left|quota exceeded|Out of diskspace/i.test(message)) return freeSpace();
  if (fix || !GIT_COULD_NOT_WRITE.test(message) || message.includes('File exists')) return fix;
  return roomAt(fullestPlace()) < NEARLY_FULL ? freeSpace() : MAKE_WRITABLE;
}

function freeSpace(): string {
  return `Free some space on the disk that holds ${fullestPlace()}, and try again.`;
}

// A failed write does not say where it was going.
function fullestPlace(): string {
  const others = [tmpdir(), homedir()].filter((folder) => existsSync(folder));
  return others.reduce((fullest, each) => (roomAt(each) < roomAt(fullest) ? each : fullest), process.cwd());
}

function roomAt(folder: string): number {
  const { bavail, bsize, files, ffree } = statfsSync(folder);
  return files > 0 && ffree === 0 ? 0 : bavail * bsize;
}
