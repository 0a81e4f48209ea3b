// A run that is killed cannot put its files back. So it notes each one before it changes it, and the next run, which
// finds most of them right already, still knows to list and stage them. Nothing is ever rolled back from these notes:
// a person may have edited the files since.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import {
  type Edit,
  Edits,
  type Repo,
  readHead,
  readText,
  removeAbandonedDrafts,
  sha256,
  unlessMissing,
  writeAtomic,
} from '@gstack/core';

interface Notes {
  version: 1;
  /** After a commit, the notes say nothing about what is left to stage. */
  head: string;
  /** The state of each file before gstack first changed it, by real path. Empty for one that was not there. */
  before: Record<string, string>;
  /** Files that held a person's unstaged work. */
  dirty: string[];
  /** The policy that `init` wrote before it had tried the commands. */
  policy?: string;
  /** What node_modules held when a package manager was started that has not finished. */
  packages?: string[];
}

function stateOf(path: string): string {
  return unlessMissing(() => `${statSync(path).mode} ${sha256(readFileSync(path))}`) ?? '';
}

/** Edits that outlast a kill, from `begin` to `end`. */
export class Journal extends Edits {
  /** What a run that did not finish has left. */
  readonly unfinished: Notes | undefined;
  private readonly repo: Repo;
  private readonly file: string;
  private notes: Notes | undefined;

  constructor(repo: Repo) {
    super(repo.root);
    this.repo = repo;
    this.file = join(repo.gitDir, 'gstack-unfinished.json');
    const found: Notes | undefined = JSON.parse(readText(this.file) || 'null') ?? undefined;
    this.unfinished = found?.head === this.head() ? found : undefined;
  }

  /** Returns the files that hold a person's unstaged work. */
  begin(): Set<string> {
    if (this.unfinished) this.removeDrafts();
    const earlier = this.unfinished ?? { version: 1, head: this.head(), before: {}, dirty: [] };
    const ours = new Set(Object.keys(earlier.before).map((path) => this.nameOf(path)));
    const found = this.repo.git.fields(['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
    const dirty = new Set([...earlier.dirty, ...found.filter((path) => !ours.has(path))]);
    this.notes = { ...earlier, dirty: [...dirty] };
    this.note({});
    return dirty;
  }

  note(facts: Partial<Notes>): void {
    if (!this.notes) return;
    this.notes = { ...this.notes, ...facts };
    writeAtomic(this.file, JSON.stringify(this.notes));
  }

  override watch(path: string): string {
    const real = super.watch(path);
    const before = this.notes?.before;
    if (before && !(real in before)) this.note({ before: { ...before, [real]: stateOf(real) } });
    return real;
  }

  /** What this run has changed, and the unfinished ones before it. */
  changes(): Edit[] {
    const earlier = Object.entries(this.unfinished?.before ?? {});
    const names = new Set(earlier.map(([real]) => this.nameOf(real)));
    const changed = earlier.flatMap(([real, before]): Edit[] => {
      const now = stateOf(real);
      if (now === before) return [];
      return [{ path: this.nameOf(real), action: !before ? 'created' : now ? 'updated' : 'removed' }];
    });
    return [...changed, ...this.list().filter(({ path }) => !names.has(path))];
  }

  override undo(): void {
    super.undo();
    if (!this.unfinished) this.end();
  }

  end(): void {
    if (this.notes) rmSync(this.file, { force: true });
    this.notes = undefined;
  }

  private head(): string {
    return readHead(this.repo).commit ?? '';
  }

  private nameOf(real: string): string {
    return relative(this.root, real).replaceAll(sep, '/');
  }

  /** A write that was cut short leaves its draft, also where the skills go, which are not noted. */
  private removeDrafts(): void {
    const drafts = this.repo.git.fields(['ls-files', '-z', '--others', '--', ':(glob)**/.gstack-*.tmp']);
    for (const folder of [this.repo.gitDir, ...drafts.map((path) => dirname(this.repo.path(path)))])
      removeAbandonedDrafts(folder);
  }
}
