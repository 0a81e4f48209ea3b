import type { Setup, Step } from './setup.ts';
import { biome } from './steps/biome.ts';
import { formatters } from './steps/formatters.ts';
import { gitHooks } from './steps/git-hooks.ts';
import { hostSettings } from './steps/host-settings.ts';
import { installedPackages } from './steps/installed-packages.ts';
import { launcher } from './steps/launcher.ts';
import { ownFolder } from './steps/own-folder.ts';
import { packageScripts } from './steps/package-scripts.ts';
import { pinnedCopy } from './steps/pinned-copy.ts';
import { skills } from './steps/skills.ts';
import { workflow } from './steps/workflow.ts';

/** In order. `uninstall` goes through them backwards. */
const STEPS: Step[] = [
  ownFolder,
  hostSettings,
  pinnedCopy,
  installedPackages,
  launcher,
  packageScripts,
  skills,
  gitHooks,
  workflow,
  biome,
  // Last, so that it sees every file that the others wrote.
  formatters,
];

export async function setUpProject(setup: Setup): Promise<void> {
  for (const step of STEPS) {
    await step.project?.(setup);
    await step.clone?.(setup);
  }
}

export async function setUpClone(setup: Setup): Promise<void> {
  for (const step of STEPS) await step.clone?.(setup);
}

export async function takeDown(setup: Setup): Promise<void> {
  for (const step of STEPS.toReversed()) await step.remove?.(setup);
}
