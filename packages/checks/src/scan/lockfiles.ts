import { posix } from 'node:path';
import { type Context, decode, type FileChange, listSome, listTree, readBlobs } from '@gstack/core';
import { LOCKS, type Lock } from './lock-formats.ts';
import { type Hit, notScanned } from './source.ts';

/** Manifests that the change puts out of step with their lockfile. */
export async function lockfileHits({ repo, base, subject }: Context, files: FileChange[]): Promise<Hit[]> {
  const pairs = new Map<string, { format: Lock; manifest: string; lock: string }>();
  for (const { path } of files) {
    const name = posix.basename(path);
    for (const format of LOCKS.filter((each) => each.manifest === name || each.lock === name)) {
      const manifest = posix.join(posix.dirname(path), format.manifest);
      for (const folder of format.workspaces ? foldersAbove(path) : [posix.dirname(path)]) {
        const lock = posix.join(folder, format.lock);
        pairs.set(`${manifest}\0${lock}`, { format, manifest, lock });
      }
    }
  }
  if (pairs.size === 0) return [];

  const paths = [...new Set([...pairs.values()].flatMap(({ manifest, lock }) => [manifest, lock]))];
  const textsAt = (tree: string) => {
    const entries = listTree(repo, tree, { paths });
    const blobs = readBlobs(
      repo,
      entries.map(({ id }) => id),
    );
    return new Map(entries.map(({ path }, at) => [path, decode(blobs[at] ?? Buffer.alloc(0))]));
  };
  const now = textsAt(subject.tree);
  let before: Map<string, string> | undefined;
  const hits: Hit[] = [];
  for (const { format, manifest, lock } of pairs.values()) {
    const folder = posix.relative(posix.dirname(lock), posix.dirname(manifest));
    // Undefined when one of the two does not parse.
    const strays = async (texts: Map<string, string>) => {
      const [wanted, locked] = [texts.get(manifest), texts.get(lock)];
      return wanted && locked ? format.strays(wanted, locked, folder).catch(() => undefined) : [];
    };
    const found = await strays(now);
    if (!found) hits.push(notScanned(manifest, `Not compared with ${lock}. One of them does not parse.`));
    if (!found?.length) continue;
    before ??= textsAt(base.tree);
    const old = (await strays(before)) ?? [];
    const fresh = found.filter((name) => !old.includes(name));
    if (fresh.length === 0) continue;
    const message = `${lock} is out of step with this file: ${listSome(fresh)}.`;
    const fix = `Run ${format.mend}, and commit both files.`;
    hits.push({ rule: 'lockfile-drift', severity: 'high', message, file: manifest, fix, identity: lock });
  }
  return hits;
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}
