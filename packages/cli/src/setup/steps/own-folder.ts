import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  addSigners,
  CACHE_FOLDER,
  GSTACK_FOLDER,
  LEDGER_FOLDER,
  LOCAL_LEDGER_FOLDER,
  listFolder,
  ownEnrolments,
  POLICY_FILE,
  RECORD_SUFFIX,
  SIGNERS_FILE,
  withMarkedLines,
  withoutMarkedLines,
} from '@gstack/core';
import type { Setup, Step } from '../setup.ts';

/** State of one machine, below `.gstack/`. */
const IGNORED = [
  'cache/',
  'local/',
  'ledger/local/',
  'node_modules/',
  'browse/',
  'browse.json',
  'browse.*.json',
];

const OWN_RULES = {
  // Many projects ignore `bin/` and `*.tgz` everywhere.
  '.gitignore': [...IGNORED.map((name) => `/${name}`), '!/bin/', '!/*.tgz', '!/package.json'],
  // A package that lists no `files` would be published with the tarball and the ledger in it.
  '.npmignore': ['*'],
  // As LFS pointers, the tarball and the records would be lost on CI.
  '.gitattributes': [
    '/bin/* text eol=lf linguist-generated',
    '/*.tgz binary -filter',
    `/ledger/*${RECORD_SUFFIX} -text -filter linguist-generated`,
  ],
};

/** `.gstack/` itself: what git is to do with its files, and the signers. */
export const ownFolder: Step = {
  async project({ repo, edits }) {
    // Its cache is made on first use, and is not written through `edits`.
    if (!existsSync(repo.path(GSTACK_FOLDER)))
      edits.whenUndone(() => rmSync(repo.path(GSTACK_FOLDER), { recursive: true, force: true }));
    for (const [name, lines] of Object.entries(OWN_RULES)) {
      const file = join(GSTACK_FOLDER, name);
      edits.write(file, withMarkedLines(edits.read(file), lines));
    }
    if (repo.git.maybe(['check-ignore', '--no-index', GSTACK_FOLDER])) {
      edits.write('.gitignore', withMarkedLines(edits.read('.gitignore'), [`!/${GSTACK_FOLDER}/`]));
    }
    // Later keys come by `key add`: a change to the signers needs the team's approval.
    if (!existsSync(edits.watch(SIGNERS_FILE))) addSigners(repo, await ownEnrolments(repo));
  },

  remove(setup) {
    const { repo, edits } = setup;
    const records = listFolder(repo.path(LEDGER_FOLDER)).filter((name) => name.endsWith(RECORD_SUFFIX));
    const files = [POLICY_FILE, SIGNERS_FILE, ...records.map((name) => `${LEDGER_FOLDER}/${name}`)];
    keepUncommittedPolicy(setup);
    for (const state of [
      CACHE_FOLDER,
      LOCAL_LEDGER_FOLDER,
      `${GSTACK_FOLDER}/local`,
      `${GSTACK_FOLDER}/reports`,
    ]) {
      rmSync(repo.path(state), { recursive: true, force: true });
    }
    if (records.length === 0) rmSync(repo.path(LEDGER_FOLDER), { recursive: true, force: true });
    for (const file of files) edits.write(file, undefined);
    edits.update('.gitignore', withoutMarkedLines);

    // Saved browser logins must stay ignored for as long as they are there.
    const left = listFolder(repo.path(GSTACK_FOLDER)).filter((name) => !Object.hasOwn(OWN_RULES, name));
    if (left.length > 0) setup.notes.push(`Your own files stay in ${GSTACK_FOLDER}: ${left.join(', ')}.`);
    for (const name of Object.keys(OWN_RULES)) {
      const needed = name === '.gitignore' && left.some((each) => each.startsWith('browse'));
      if (!needed) edits.update(join(GSTACK_FOLDER, name), withoutMarkedLines);
    }
  },
};

function keepUncommittedPolicy({ repo, edits, notes }: Setup): void {
  const text = edits.read(POLICY_FILE);
  const committed = repo.git.attempt(['cat-file', '--filters', `HEAD:${POLICY_FILE}`]).stdout.toString();
  if (text === undefined || text === committed) return;
  const copy = join(repo.commonDir, `removed-${POLICY_FILE}`);
  edits.write(copy, text);
  notes.push(`${POLICY_FILE} was not committed as it stood. A copy is in ${relative(repo.root, copy)}.`);
}
