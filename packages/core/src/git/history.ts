import { type FileState, isRegular, stateOf } from './objects.ts';
import { recall } from './recall.ts';
import { shallowEdge } from './refs.ts';
import type { Repo } from './repo.ts';

/** A file as one commit wrote it. */
export interface FileVersion {
  commit: string;
  path: string;
  to: FileState;
}

const LOG = [
  'log',
  '--format=%H',
  '--raw',
  '-z',
  '--root',
  '--no-renames',
  '--no-abbrev',
  '--no-show-signature',
];

/** What the commits after `base` wrote, oldest first. A merge wrote only what differs from all of its parents. */
export function versionsWritten(repo: Repo, tip: string, base: string | undefined): FileVersion[] {
  const args = [...LOG, '-c', '--reverse', tip, ...(base ? [`^${base}`] : []), '--'];
  const question = { objects: base ? [tip, base] : [tip], asked: [args, shallowEdge(repo)] };
  return recall(repo, question, () => versionsIn(repo.git.fields(args)));
}

function versionsIn(fields: string[]): FileVersion[] {
  const versions: FileVersion[] = [];
  let commit = '';
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at]?.trim() ?? '';
    const parents = /^:*/.exec(field)?.[0].length ?? 0;
    if (parents === 0) {
      commit = field || commit;
      continue;
    }
    // One mode for each parent and one for the result; then the same for the ids.
    const words = field.slice(parents).split(' ');
    const to = stateOf(words[parents] ?? '', words[2 * parents + 1] ?? '');
    const path = fields[++at] ?? '';
    if (isRegular(to)) versions.push({ commit, path, to });
  }
  return versions;
}
