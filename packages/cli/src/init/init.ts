import { existsSync } from 'node:fs';
import { isatty } from 'node:tty';
import { isDeepStrictEqual } from 'node:util';
import { hasPolicy, LAUNCHER_FILE, loadPolicy, POLICY_FILE, type Repo } from '@gstack/core';
import type { Host } from '@gstack/hooks';
import { parseDocument } from 'yaml';
import type { BuildProgram } from '../command-table.ts';
import { isLive } from '../output/style.ts';
import { apply, type Outcome } from '../setup/apply.ts';
import { configuredHosts, detectedHosts, hostsNamed, namesHookless } from '../setup/hosts.ts';
import { Journal } from '../setup/journal.ts';
import { findPin } from '../setup/pin.ts';
import { openSetup, type Setup } from '../setup/setup.ts';
import { formatFiles } from '../setup/steps/formatters.ts';
import { setUpProject } from '../setup/steps.ts';
import { detectProject } from './detect/project.ts';
import type { Choices, Profile } from './profile/choices.ts';
import { policyText } from './profile/policy.ts';
import { reviewersToOffer, settleReviewer } from './reviewer.ts';
import { tryCommands } from './trial.ts';

const TRIAL_NOTES = {
  failed: 'fails already, so it only warns',
  missing: 'needs a program that is not installed, so it only warns',
  slow: 'is slow, so it runs at push',
  unbuilt: 'reads what the build writes, so the build runs first',
  'slow-unbuilt': 'is slow, so it runs at push, after the build in case it reads what that writes',
};

export interface InitOptions {
  yes?: boolean;
  profile?: Profile;
  host?: string;
  team?: Choices['team'];
  install: boolean;
  json?: boolean;
}

export async function init(
  repo: Repo,
  buildProgram: BuildProgram,
  options: InitOptions,
): Promise<{ setup: Setup; outcome: Outcome }> {
  const edits = new Journal(repo);
  const isNew = !hasPolicy(repo) || isUntriedPolicy(edits);
  if (!isNew) await loadPolicy(repo);
  const project = detectProject(repo, process.cwd());
  const interactive = !options.yes && !options.json && isatty(0) && isLive();
  const ask = interactive && isNew ? await import('./ask.ts') : undefined;
  const profile = options.profile ?? (await ask?.askProfile()) ?? 'guided';
  const hosts = await chooseHosts(repo, edits, options.host, ask?.askHosts);
  const offered = isNew ? await reviewersToOffer() : [];
  const reviewer = offered.length > 0 ? await ask?.askReviewer(offered) : undefined;
  const pin = findPin(repo) ?? { folder: project.pinFolder, spec: '' };
  const setup = openSetup(repo, buildProgram, {
    edits,
    pin,
    hosts,
    hookless: namesHookless(options.host),
    installsPackages: options.install,
  });
  if (!isNew && (options.profile || options.team)) {
    setup.notes.push(`${POLICY_FILE} exists and was kept. To start again from a profile, delete it first.`);
  }

  const choices: Choices = { profile, team: options.team ?? 'required', project, trials: new Map() };
  const outcome = await apply(setup, async () => {
    if (isNew) {
      const policy = policyText(choices, pin.folder);
      edits.note({ policy });
      edits.write(POLICY_FILE, policy);
    }
    await setUpProject(setup);
    if (isNew) await allowForTrials(setup, choices);
    if (offered.length > 0) setup.notes.push(settleReviewer(offered, reviewer));
  });
  return { setup, outcome };
}

/** Whether the policy is what an `init` that was killed wrote. A formatter may have changed it, or been killed too. */
function isUntriedPolicy(edits: Journal): boolean {
  if (!edits.unfinished?.policy) return false;
  const [found, written] = [edits.read(POLICY_FILE) ?? '', edits.unfinished.policy].map((text) =>
    parseDocument(text).toJS(),
  );
  return found === null || isDeepStrictEqual(found, written);
}

/** `--host` adds to the hosts that are wired already. */
async function chooseHosts(
  repo: Repo,
  { unfinished }: Journal,
  named?: string,
  ask?: (detected: Host[]) => Promise<Host[]>,
): Promise<Host[]> {
  const wired = configuredHosts(repo);
  if (named !== undefined) return [...new Set([...wired, ...hostsNamed(named)])];
  if (existsSync(repo.path(LAUNCHER_FILE)) || (wired.length > 0 && !unfinished)) return wired;
  const found = [...new Set([...wired, ...detectedHosts(repo)])];
  return ask ? ask(found) : found;
}

// The commands are tried last, when their tools are installed and they see every file of ours.
async function allowForTrials(setup: Setup, choices: Choices): Promise<void> {
  const trials = await tryCommands(choices.project);
  if (trials.size === 0) return;
  setup.edits.write(POLICY_FILE, policyText({ ...choices, trials }, setup.pin.folder));
  await formatFiles(setup, [POLICY_FILE]);
  for (const { id, run } of choices.project.commands) {
    const trial = trials.get(id);
    if (trial) setup.notes.push(`${id} (${run}) ${TRIAL_NOTES[trial]}.`);
  }
}
