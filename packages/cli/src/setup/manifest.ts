import { join } from 'node:path';
import { GstackError, isObject, messageOf, type Repo, readText } from '@gstack/core';

export interface Manifest {
  version?: string;
  files?: string[];
  packageManager?: string;
  workspaces?: unknown;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  [key: string]: unknown;
}

export function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, 'package.json');
  const text = readText(path);
  if (text === undefined) return undefined;
  try {
    const manifest: unknown = JSON.parse(text);
    if (isObject(manifest)) return manifest;
    throw new Error('an object is expected');
  } catch (cause) {
    const message = `${path} is not valid JSON (${messageOf(cause)}), so it was left as it is.`;
    throw new GstackError('input', message, { fix: 'Mend it and run this again.', cause });
  }
}

export function dependencyOf(manifest: Manifest | undefined, name: string): string | undefined {
  return manifest?.devDependencies?.[name] ?? manifest?.dependencies?.[name];
}

/** The folders that hold a file of this name, tracked or not, from the top down. `.` is the top. */
export function foldersWith(repo: Repo, name: string): string[] {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', `:(glob)**/${name}`];
  const folders = repo.git
    .fields(args)
    .filter((path) => !/(^|\/)node_modules\//.test(path))
    .map((path) => path.slice(0, -name.length - 1) || '.');
  return [...new Set(folders)].sort((a, b) => depthOf(a) - depthOf(b));
}

export function depthOf(folder: string): number {
  return folder === '.' ? 0 : folder.split('/').length;
}
