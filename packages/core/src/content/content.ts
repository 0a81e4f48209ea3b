import { readFileSync, statSync } from 'node:fs';
import { sha256 } from '../digest.ts';
import {
  type FileState,
  isRegular,
  listTree,
  MODE,
  modeOf,
  objectId,
  stateOf,
  type TreeEntry,
  textOfState,
} from '../git/objects.ts';
import { recall } from '../git/recall.ts';
import type { Repo } from '../git/repo.ts';
import { once, remembered } from '../lazy.ts';
import { Catalog } from '../ledger/catalog.ts';
import { GSTACK_FOLDER, LEDGER_FOLDER, SPRINTS_FOLDER } from '../paths.ts';
import { decode } from '../text.ts';
import { folderInScope, inScope, type Scope } from './scope.ts';

export function isSprintDocument(path: string, state: FileState = MODE.file): boolean {
  return path.startsWith(`${SPRINTS_FOLDER}/`) && path.endsWith('.md') && modeOf(state) === MODE.file;
}

/** A tree, less its well-formed records and sprint documents. */
export class Content {
  private readonly repo: Repo;
  private readonly tree: string;
  private readonly ids = new Map<string, string>();
  private readonly sprints = new Map<string, TreeEntry[]>();

  constructor(repo: Repo, tree: string) {
    this.repo = repo;
    this.tree = tree;
  }

  // The top of the tree, with .gstack opened one level.
  private readonly top = once(() =>
    listTree(this.repo, this.tree, { paths: ['.', `${GSTACK_FOLDER}/`], recursive: false }),
  );

  private folder(path: string): TreeEntry | undefined {
    return this.top().find((entry) => entry.path === path && entry.mode === MODE.folder);
  }

  /** The text of a file at the top. The copy on disk is usually the same, and needs no call to git. */
  topFile(name: string): string | undefined {
    const entry = this.top().find(({ path, mode }) => path === name && isRegular(mode));
    if (!entry) return undefined;
    const path = this.repo.path(name);
    const onDisk = statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path);
    if (onDisk && objectId(this.repo, 'blob', onDisk) === entry.id) return decode(onDisk);
    return textOfState(this.repo, stateOf(entry.mode, entry.id));
  }

  readonly catalog = once(() => new Catalog(this.repo, this.folder(LEDGER_FOLDER)?.id));

  /** What lies where the records do, and is not one. A submodule in the folder's place would hide anything. */
  strays(): TreeEntry[] {
    const impostor = this.top().filter(({ path, mode }) => path === LEDGER_FOLDER && mode === MODE.submodule);
    return [...impostor, ...this.catalog().strays()];
  }

  hasSprints(): boolean {
    return this.folder(SPRINTS_FOLDER) !== undefined;
  }

  /** What lies in one sprint's folder. */
  sprintFiles(name: string): TreeEntry[] {
    const paths = [`${SPRINTS_FOLDER}/${name}/`];
    return remembered(this.sprints, name, () =>
      this.hasSprints() ? listTree(this.repo, this.tree, { paths, recursive: false }) : [],
    );
  }

  /** What lies among the sprints and is no document. */
  private besideDocuments(): TreeEntry[] {
    const sprints = this.folder(SPRINTS_FOLDER);
    if (!sprints) return [];
    return recall(this.repo, { objects: [sprints.id], asked: ['beside documents'] }, () =>
      listTree(this.repo, this.tree, { paths: [SPRINTS_FOLDER] }).filter(
        ({ path, mode, id }) => !isSprintDocument(path, stateOf(mode, id)),
      ),
    );
  }

  /** The entries that make up the whole tree but for the ledger's folder. */
  besideLedger(): TreeEntry[] {
    const ledger = this.folder(LEDGER_FOLDER);
    return this.top().filter((entry) => entry !== ledger);
  }

  private readonly outline = once(() => {
    const sprints = this.folder(SPRINTS_FOLDER);
    return [
      ...this.besideLedger().filter((entry) => entry !== sprints),
      ...this.besideDocuments(),
      ...this.catalog().strays(),
    ];
  });

  /**
   * A digest of the paths, modes and blobs in scope. A folder that is wholly in scope stands in by its
   * tree id, so the cost does not grow with the repository.
   */
  id({ paths, ignore }: Scope = {}): string {
    const digest = () => this.digestIn({ paths, ignore });
    // Globs can make it list and match every file, which is worth doing once.
    const recalled = () => recall(this.repo, { objects: [], asked: [paths, ignore, this.outline()] }, digest);
    return remembered(this.ids, JSON.stringify([paths, ignore]), paths || ignore ? recalled : digest);
  }

  private digestIn(scope: Scope): string {
    const entries = this.entriesIn(scope);
    // Paths that match nothing are likely a slip, and would keep a check fresh for ever.
    const bound = entries.length > 0 ? entries : this.outline();
    const lines = bound.map(({ mode, id, path }) => `${mode} ${id} ${path}\0`);
    return sha256(lines.sort().join(''));
  }

  private entriesIn(scope: Scope): TreeEntry[] {
    const folders = this.outline().filter((entry) => entry.mode === MODE.folder);
    const split = folders.filter(({ path }) => folderInScope(scope, path) === 'some').map(({ path }) => path);
    const files = [
      ...this.outline().filter((entry) => entry.mode !== MODE.folder),
      ...(split.length > 0 ? listTree(this.repo, this.tree, { paths: split }) : []),
    ];
    const wanted = inScope(scope);
    return [
      ...folders.filter(({ path }) => folderInScope(scope, path) === 'all'),
      // A submodule stands for every file in it.
      ...files.filter(({ mode, path }) =>
        mode === MODE.submodule ? folderInScope(scope, path) !== 'none' : wanted(path),
      ),
    ];
  }
}
