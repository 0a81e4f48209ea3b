// Works out the edits to the version and the changelog. It writes nothing.
import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { isRegular, listTree, type Repo, recall, textAt } from '@gstack/core';
import { CHANGELOG_NAME, Changelog, UNRELEASED } from './changelog.ts';
import { MANIFESTS, nextVersion, projectName, VERSION_FILES, versionIn, withVersion } from './versions.ts';
import { entriesOf, levelOf, type Notes } from './wording.ts';

export interface Edit {
  path: string;
  text: string;
  /** The changelog entry that was made from the messages. */
  made?: string;
}

export interface ReleasePlan {
  /** The version that the branch will have. Undefined when it keeps the trunk's. */
  version?: string;
  /** The project's own manifest comes last, so that a run that was cut short is planned the same again. */
  edits: Edit[];
  /** Why the version is left as it is. */
  note?: string;
}

const RELEASE_TOOLS: [string, RegExp][] = [
  ['changesets', /^\.changeset\//],
  ['release-please', /release-please[^/]*\.(json|ya?ml)$/],
  ['semantic-release', /^(\.releaserc|release\.config\.)/],
];

interface Source {
  repo: Repo;
  tree: string;
  /** The trunk's tip. */
  base: string;
  /** The change's messages, in Conventional Commits form. */
  messages: string[];
  notes: Notes;
  /** What this run was told. Only that outranks what the branch already has. */
  given: Notes;
}

export function planRelease(source: Source): ReleasePlan {
  const { repo, tree, base, messages, notes, given } = source;
  const tool = releaseTool(repo, tree);
  if (tool) return { edits: [], note: `${tool} keeps the version and the changelog` };
  const files = releaseFiles(repo, tree);
  const manifest = MANIFESTS.find((path) => versionIn(path, files.get(path) ?? ''));
  const current = manifest && versionIn(manifest, files.get(manifest) ?? '');
  const released = manifest && versionIn(manifest, textAt(repo, base, manifest) ?? '');
  if (!current || !released) {
    return { edits: changelogEdits(source, files, UNRELEASED), note: 'the trunk keeps no version' };
  }

  const earlier = current === released ? undefined : current;
  const byHand = earlier === notes.madeVersion && !notes.bump ? undefined : earlier;
  const bump = given.bump ?? (byHand ? undefined : (notes.bump ?? levelOf(messages, released)));
  const version = bump && bump !== 'none' ? nextVersion(released, bump) : byHand;
  if (!version || version === released) {
    const note =
      bump === 'none' || version ? `it stays ${current}` : `name what follows ${released} with --bump`;
    return { edits: changelogEdits(source, files, UNRELEASED), note };
  }
  const edits = [...VERSION_FILES.filter((path) => path !== manifest), manifest].flatMap((path) => {
    const before = files.get(path) ?? '';
    const text = withVersion(path, before, {
      name: nameFor(path, files),
      from: [released, current],
      to: version,
    });
    return text === before ? [] : [{ path, text }];
  });
  return { version, edits: [...changelogEdits(source, files, version, earlier), ...edits] };
}

export function isReleaseFile(path: string): boolean {
  return VERSION_FILES.includes(path) || CHANGELOG_NAME.test(path);
}

export function nameFor(path: string, files: Map<string, string>): string {
  return projectName(files.get(path === 'Cargo.lock' ? 'Cargo.toml' : 'pyproject.toml') ?? '');
}

/** The tracked version files and changelog, as they are on disk. A link could lead anywhere, and is left alone. */
export function releaseFiles(repo: Repo, tree: string): Map<string, string> {
  const named = listTree(repo, tree, { recursive: false }).filter(
    ({ mode, path }) => isRegular(mode) && isReleaseFile(path),
  );
  return new Map(
    named.flatMap(({ path }) => {
      const file = repo.path(path);
      const bytes = existsSync(file) && lstatSync(file).isFile() && readFileSync(file);
      return bytes && isUtf8(bytes) ? [[path, bytes.toString()] as const] : [];
    }),
  );
}

function releaseTool(repo: Repo, tree: string): string | undefined {
  const top = listTree(repo, tree, {
    paths: ['.', '.changeset/', '.github/', '.github/workflows/'],
    recursive: false,
  });
  const byName = RELEASE_TOOLS.find(([, sign]) => top.some(({ path }) => sign.test(path)))?.[0];
  const places = ['.github/workflows', 'package.json'];
  const search = [
    'grep',
    '--no-color',
    '--no-line-number',
    '--no-column',
    '-h',
    '-o',
    '-E',
    'release-please|semantic-release',
    tree,
    '--',
    ...places,
  ];
  const mentioned = () => repo.store().maybe(search)?.split('\n')[0] ?? '';
  return byName ?? (recall(repo, { objects: [tree], asked: search }, mentioned) || undefined);
}

/** `earlier` is the version that the branch gave itself before. */
function changelogEdits(source: Source, files: Map<string, string>, name: string, earlier = name): Edit[] {
  const { repo, base, messages, notes, given } = source;
  const [path, before] = [...files].find(([each]) => CHANGELOG_NAME.test(each)) ?? [];
  if (!path || before === undefined) return [];
  const log = new Changelog(before);
  const date = new Date().toLocaleDateString('sv');
  const waiting = log.bodyOf(UNRELEASED) ?? '';
  const waitingOnTrunk = new Changelog(textAt(repo, base, path) ?? '').bodyOf(UNRELEASED) ?? '';
  const byAuthor = waiting !== waitingOnTrunk;
  const stated = notes.changelog?.replace(/^(?![\s#*-])(?=.)/gm, log.bullet());
  const made = entriesOf(messages)
    .map((entry) => log.bullet() + entry.replace(/[<[\\]/g, '\\$&'))
    .join('\n');
  const after = (old: string, entry: string) =>
    old.includes(entry) ? old : [old, entry].filter(Boolean).join(old.includes('#') ? '\n\n' : '\n');

  const written =
    name === UNRELEASED ? (byAuthor ? waiting : undefined) : (log.bodyOf(earlier) ?? log.bodyOf(name));
  if (written === undefined) {
    if (waiting) log.set(UNRELEASED, '', date);
    log.set(name, after(waiting, stated ?? (byAuthor ? '' : made)), date);
  } else {
    const replaces = given.changelog && stated && !written.includes(stated);
    const current =
      notes.madeEntry && !stated && !written.includes(made)
        ? written.replace(notes.madeEntry, () => made)
        : written;
    const body = replaces ? after(waitingOnTrunk, stated) : current;
    if (body === log.bodyOf(name)) return [];
    if (earlier !== name) log.remove(earlier);
    log.set(name, body, date);
  }
  return [{ path, text: log.text(), made }];
}
