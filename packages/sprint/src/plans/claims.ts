import { matchesAny } from '@gstack/core';

/** Files, folders and globs that are spoken for. Case is ignored, as some file systems do. */
export class Claims {
  private readonly paths = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly globs: string[] = [];

  add(entries: string[]): this {
    for (const entry of entries.map((each) => each.toLowerCase())) {
      if (isGlob(entry)) this.globs.push(entry);
      else this.paths.add(entry);
      for (const folder of foldersOf(entry)) this.folders.add(folder);
    }
    return this;
  }

  /** The first of the entries that may mean a file which is spoken for. */
  clash(entries: string[]): string | undefined {
    const inGlobs = matchesAny(this.globs);
    return entries.find((written) => {
      const entry = written.toLowerCase();
      if (this.folders.has(entry) || [entry, ...foldersOf(entry)].some((each) => this.paths.has(each)))
        return true;
      if (!isGlob(entry)) return inGlobs(entry);
      // Two globs may meet wherever the fixed start of one leads into the other.
      const meets = (glob: string) =>
        startOf(glob).startsWith(startOf(entry)) || startOf(entry).startsWith(startOf(glob));
      return [...this.paths].some(matchesAny([entry])) || this.globs.some(meets);
    });
  }
}

/** Brackets are taken as they stand, since web frameworks put them in file names. */
export function isGlob(entry: string): boolean {
  return /[*{]/.test(entry);
}

function startOf(glob: string): string {
  return glob.split(/[*{]/)[0] ?? '';
}

function foldersOf(path: string): string[] {
  return ['.', ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))];
}
