import { existsSync } from 'node:fs';
import {
  addSigners,
  type Enrolment,
  findPublicKey,
  fingerprint,
  GstackError,
  keyLine,
  localTrust,
  machineKeyPath,
  openRepo,
  ownEnrolments,
  PURPOSE,
  printable,
  readText,
  removeSigners,
  SIGNERS_FILE,
  stageFiles,
  suggest,
} from '@gstack/core';
import { type Command, Option } from 'commander';
import { describe } from '../help.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';

interface AddOptions {
  name?: string;
  for?: keyof typeof PURPOSE;
  json?: boolean;
}

export function define(command: Command): void {
  describe(command, `Show this machine's key, and edit ${SIGNERS_FILE}.`, 'gstack key add');
  describe(command.command('show'), 'Show your keys, and whether the team lists them.', 'gstack key show')
    .option(...JSON_OPTION)
    .action(show);
  describe(
    command.command('add'),
    "Trust this machine's key, or someone else's.",
    'gstack key add',
    'gstack key add their-key.pub --name dev@example.com',
  )
    .argument('[key]', 'an OpenSSH public key, or its file')
    .option('--name <address>', 'whose key it is')
    .addOption(new Option('--for <purpose>', 'trust it only for this').choices(Object.keys(PURPOSE)))
    .option(...JSON_OPTION)
    .action(add);
  describe(command.command('remove'), 'Stop trusting a person or a key.', 'gstack key remove dev@example.com')
    .argument('<who>', 'an address, or a fingerprint')
    .option(...JSON_OPTION)
    .action(remove);
}

function summaryOf({ principal, publicKey }: Pick<Enrolment, 'principal' | 'publicKey'>) {
  return { principal, key: keyLine(publicKey), fingerprint: fingerprint(publicKey) };
}

async function show(options: { json?: boolean }): Promise<void> {
  const repo = openRepo();
  const own = await ownEnrolments(repo);
  const { signers, problem } = await localTrust(repo);
  const keys = own.map((each) => ({
    ...summaryOf(each),
    listed: signers.some(({ publicKey }) => publicKey === each.publicKey),
  }));
  const path = await machineKeyPath();
  report(options, { path, keys, problem }, () => {
    const standing = (listed: boolean) =>
      listed
        ? `listed in ${SIGNERS_FILE}`
        : `not listed, so CI does not trust it. Fix: ${repo.command('key add')}`;
    return [
      ...keys.map((each) => `${each.key}\n  ${each.fingerprint}, ${standing(each.listed)}`),
      ...(problem ? [`${SIGNERS_FILE} ${problem}.`] : []),
      `This machine's secret key is ${path}`,
    ].join('\n');
  });
}

async function add(key: string | undefined, options: AddOptions): Promise<void> {
  const repo = openRepo();
  const found = key
    ? [{ principal: '', publicKey: publicKeyIn(key), purposes: Object.values(PURPOSE) }]
    : await ownEnrolments(repo);
  const only = options.for && PURPOSE[options.for];
  // A person with a key of their own must not have the machine's trusted for approvals.
  const wanted = found
    .filter(({ purposes }) => !only || purposes.includes(only))
    .map((each) => ({
      ...each,
      principal: options.name ?? each.principal,
      purposes: only ? [only] : each.purposes,
    }));
  if (wanted.some(({ principal }) => !/^[^\s,"#]+$/.test(principal))) {
    throw new GstackError('usage', 'The key needs an owner, named in one word.', {
      fix: 'Add --name with the address that they commit under.',
    });
  }
  const added = addSigners(repo, wanted, { widen: Boolean(only) }).map(summaryOf);
  if (added.length > 0) stageFiles(repo, [SIGNERS_FILE]);
  report(options, { added }, () => {
    if (added.length === 0) return `${SIGNERS_FILE} lists that key already.`;
    return [
      ...added.map((each) => `Added ${printable(each.principal)} ${each.fingerprint}`),
      `CI trusts it once ${SIGNERS_FILE} is on the trunk.`,
    ].join('\n');
  });
}

function publicKeyIn(keyOrFile: string): string {
  const publicKey = findPublicKey((existsSync(keyOrFile) && readText(keyOrFile)) || keyOrFile);
  if (publicKey) return publicKey;
  throw new GstackError('input', 'That is not an OpenSSH public key, or a file that holds one.', {
    fix: 'Give the line that `key show` prints on their machine, in quotes.',
  });
}

async function remove(who: string, options: { json?: boolean }): Promise<void> {
  const repo = openRepo();
  const { signers, problem } = await localTrust(repo);
  const matching = signers.filter(
    ({ principal, publicKey }) =>
      principal.toLowerCase() === who.toLowerCase() || fingerprint(publicKey) === who,
  );
  if (matching.length === 0) {
    const fix = suggest(who, [...new Set(signers.map(({ principal }) => principal))]);
    const cause = problem ? ` It ${problem}.` : '';
    throw new GstackError('usage', `${SIGNERS_FILE} does not list "${who}".${cause}`, { fix });
  }
  removeSigners(repo, matching);
  stageFiles(repo, [SIGNERS_FILE]);
  const removed = matching.map(summaryOf);
  report(options, { removed }, () =>
    removed.map((each) => `Removed ${printable(each.principal)} ${each.fingerprint}`).join('\n'),
  );
}
