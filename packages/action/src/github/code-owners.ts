import { decode, matchesAny } from '@gstack/core';
import { type GitHub, unlessRefused } from './client.ts';

/** Where GitHub looks, in its order. The first that exists is the only one that counts. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const;

/** The last matching line decides, and may name nobody. GitHub skips the lines that it finds invalid. */
export function hasOwner(codeOwners: string, path: string, invalidLines: number[] = []): boolean {
  const rules = codeOwners
    .split('\n')
    .filter((_line, at) => !invalidLines.includes(at + 1))
    .map((line) =>
      line
        .replace(/(^|\s)#.*/, '')
        .trim()
        .split(/\s+/),
    );
  const rule = rules.findLast(([pattern]) => pattern && matches(pattern, path));
  return rule !== undefined && rule.length > 1;
}

function matches(pattern: string, path: string): boolean {
  // As in .gitignore, a slash before the end anchors a pattern. Unlike there, `docs/*` stops at one level.
  const glob = /\/./.test(pattern) ? pattern : `**/${pattern}`;
  const deeper =
    /\/\*$/.test(pattern) &&
    !pattern.includes('**') &&
    path.split('/').length > pattern.replace(/^\//, '').split('/').length;
  return !deeper && matchesAny([glob])(path);
}

/** The paths that have no code owner on a branch, and the file that says so. */
export async function unowned(
  { api, where }: GitHub,
  ref: string,
  paths: string[],
): Promise<{ file: string; paths: string[] }> {
  for (const file of PLACES) {
    const found = (await unlessRefused([404], api.rest.repos.getContent({ ...where, ref, path: file })))
      ?.data;
    if (!found || !('content' in found)) continue;
    const text = decode(Buffer.from(found.content, 'base64'));
    const faults = await unlessRefused([403, 404], api.rest.repos.codeownersErrors({ ...where, ref }));
    const invalidLines = faults?.data.errors.map(({ line }) => line);
    // Whoever can edit that file can drop every owner.
    return { file, paths: [...paths, file].filter((path) => !hasOwner(text, path, invalidLines)) };
  }
  return { file: PLACES[0], paths: [...paths, PLACES[0]] };
}
