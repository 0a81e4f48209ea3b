import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { decode, readText, unlessMissing } from '@gstack/core';
import { PLANNING_FOLDER } from './types.ts';

export const HEADER_BYTES = 256 * 1024;
const USUAL_HEADER_BYTES = 8 * 1024;

/** The planning files of one checkout, by their paths from its top. */
export class PlanningFiles {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** The Markdown files at any depth below a folder of `.planning/`. */
  list(name: string): string[] {
    const folder = `${PLANNING_FOLDER}/${name}`;
    const found = unlessMissing(() =>
      readdirSync(join(this.root, folder), { recursive: true, encoding: 'utf8' }),
    );
    return (found ?? [])
      .filter((path) => path.endsWith('.md'))
      .map((path) => `${folder}/${path.replaceAll('\\', '/')}`);
  }

  has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  read(path: string): string | undefined {
    return readText(join(this.root, path));
  }

  /** Enough of a file to hold its frontmatter. The prose below may be many times as long. */
  start(path: string): string {
    const usual = this.firstBytes(path, USUAL_HEADER_BYTES);
    return /\n---[ \t]*\r?\n/.test(usual.trimStart()) ? usual : this.firstBytes(path, HEADER_BYTES);
  }

  private firstBytes(path: string, count: number): string {
    const fd = openSync(join(this.root, path), 'r');
    try {
      const buffer = Buffer.allocUnsafe(count);
      return decode(buffer.subarray(0, readSync(fd, buffer)));
    } finally {
      closeSync(fd);
    }
  }
}
