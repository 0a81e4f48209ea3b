import { existsSync } from 'node:fs';
import {
  GstackError,
  LAUNCHER_FILE,
  loadPolicy,
  localTrust,
  ownEnrolments,
  POLICY_FILE,
  packageFile,
  parseSigners,
  plural,
  readText,
  SIGNERS_FILE,
  shellQuote,
} from '@gstack/core';
import { isExecutable } from '@gstack/hooks';
import { readManifest } from '../setup/manifest.ts';
import { installCommand, isInstalled, pinnedFile } from '../setup/pin.ts';
import type { Setup } from '../setup/setup.ts';
import { type Examination, failed, passed, warning } from './diagnosis.ts';

/** Works when the launcher does not. */
export function repairCommand({ repo, edits }: Setup): string {
  const usable = isExecutable(repo.path(LAUNCHER_FILE)) && !edits.read(LAUNCHER_FILE)?.includes('\r\n');
  return usable ? repo.command('install') : `node ${shellQuote(packageFile('dist/gstack.cjs'))} install`;
}

export const gitVersion: Examination = ({ repo }) => {
  const version = repo.git.text(['version']).replace('git version ', '');
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const recent = major > 2 || (major === 2 && minor >= 39);
  return [
    recent ? passed('git', version) : failed('git', `${version} is too old`, 'Install git 2.39 or later.'),
  ];
};

export const policy: Examination = async ({ repo }) => {
  try {
    return [
      passed('policy', `${POLICY_FILE} has ${plural((await loadPolicy(repo)).checks.length, 'check')}`),
    ];
  } catch (error) {
    if (!(error instanceof GstackError)) throw error;
    return [failed('policy', error.message, error.fix)];
  }
};

export const pinnedCopy: Examination = ({ repo, pin }) => {
  if (!pin.spec) return [warning('pin', 'no package.json pins gstack', repo.command('init'))];
  const fix = installCommand(repo, pin.folder);
  if (!isInstalled(repo, pin.folder))
    return [warning('pin', `${pin.spec} is not installed in this worktree`, fix)];
  return [passed('pin', `${readManifest(repo.path(pinnedFile(pin.folder)))?.version}, from ${pin.spec}`)];
};

export const launcher: Examination = (setup) => {
  const path = setup.repo.path(LAUNCHER_FILE);
  const problem = (reason: string) => [
    failed('launcher', `${LAUNCHER_FILE} ${reason}`, repairCommand(setup)),
  ];
  if (!existsSync(path)) return problem('does not exist');
  if (readText(path)?.includes('\r\n')) return problem('has CRLF line ends');
  return isExecutable(path) ? [passed('launcher', LAUNCHER_FILE)] : problem('is not executable');
};

export const signers: Examination = ({ repo }) => {
  const { problem } = parseSigners(readText(repo.path(SIGNERS_FILE)) ?? '');
  if (!problem) return [];
  return [
    warning('signers', `${SIGNERS_FILE} ${problem}`, 'Mend it: a line that cannot be read trusts nobody.'),
  ];
};

export const key: Examination = async ({ repo }) => {
  const listed = new Set((await localTrust(repo)).signers.map(({ publicKey }) => publicKey));
  const trusted = (await ownEnrolments(repo)).every(({ publicKey }) => listed.has(publicKey));
  if (trusted) return [passed('key', `listed in ${SIGNERS_FILE}`)];
  return [
    warning('key', `not in ${SIGNERS_FILE}, so CI will not trust your reviews`, repo.command('key add')),
  ];
};
