// Which reviewers a check gets. None is ever used unless the policy or the personal settings name it.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import {
  acceptedKinds,
  BUILT_IN_REVIEWERS,
  type CheckOf,
  type Context,
  commandFor,
  type Evidence,
  GstackError,
  loadSettings,
  POLICY_FILE,
  printable,
  type ReviewerSettings,
  type Settings,
  settingsPath,
  suggest,
} from '@gstack/core';
import type { Reviewer } from './reviewer.ts';

export interface Panel {
  /** Each of them must answer, and any one's finding blocks. */
  required: Reviewer[];
  /** Its findings are shown, and never block. */
  second?: Reviewer;
}

export interface PanelChoice {
  /** A name; or true for the one in the personal settings. */
  secondOpinion?: string | boolean;
}

const VENDORS: Record<string, string> = {
  claude: 'anthropic',
  anthropic: 'anthropic',
  codex: 'openai',
  gemini: 'google',
};

const personalSettings = ({ repo }: Context): Promise<Settings> =>
  repo.ci ? Promise.resolve({}) : loadSettings();

/** The required reviewers. None, when nobody has named one. */
export async function reviewersFor(context: Context, check: CheckOf<'role'>): Promise<Reviewer[]> {
  return (await panelFor(context, check, {})).required;
}

export async function panelFor(
  context: Context,
  check: CheckOf<'role'>,
  choice: PanelChoice,
): Promise<Panel> {
  const settings = await personalSettings(context);
  const described = { ...settings.reviewers, ...context.policy.reviewers };
  const names = check.reviewer ?? (settings.reviewer ? [settings.reviewer] : []);
  const required = names.map((name) => reviewerCalled(name, described));
  const shared = required.find((one, at) =>
    required.slice(0, at).some((other) => vendorOf(other) === vendorOf(one)),
  );
  if (shared) {
    throw new GstackError(
      'policy',
      `The reviewers of ${check.id} must come from different vendors, but two are ${vendorOf(shared)}.`,
      {
        fix: `Name another one in ${POLICY_FILE}, or say who makes the model with vendor:.`,
      },
    );
  }

  const { secondOpinion: asked } = choice;
  const usual = check.secondOpinion ?? (asked ? settings.secondOpinion : undefined);
  const name = typeof asked === 'string' ? asked : usual;
  if (!name && !asked) return { required };
  if (!name || ![usual, settings.reviewer, ...Object.keys(described)].includes(name)) {
    throw new GstackError(
      'usage',
      `Neither the policy nor your settings name ${name ? `"${printable(name)}"` : 'a second reviewer'}.`,
      {
        fix: `To let it read this code, add "secondOpinion: ${printable(name ?? 'NAME')}" to ${settingsPath()}.`,
      },
    );
  }
  if (names.includes(name))
    throw new GstackError('usage', `${name} is the first reviewer already.`, { fix: 'Name another one.' });
  return { required, second: reviewerCalled(name, described) };
}

export function reviewerCalled(name: string, described: Record<string, ReviewerSettings>): Reviewer {
  const own = Object.hasOwn(described, name) ? described[name] : undefined;
  if (own) return { ...own, name, kind: 'uses' in own ? own.uses : 'command' };
  const kind = BUILT_IN_REVIEWERS.find((each) => each === name);
  if (kind) return { name, kind };
  throw new GstackError(
    'input',
    `${settingsPath()} names the reviewer "${printable(name)}", and does not describe it.`,
    {
      fix: suggest(name, [...BUILT_IN_REVIEWERS, ...Object.keys(described)]),
    },
  );
}

function vendorOf({ vendor, kind, url, name }: Reviewer): string {
  if (kind !== 'openai') return vendor ?? VENDORS[kind] ?? name;
  return vendor ?? (url ? new URL(url).host.replace('api.openai.com', 'openai') : 'openai');
}

/** The variable that holds an API's key. A vendor's key is never sent to an address of the policy's choosing unasked. */
export function keyVariable({ kind, keyEnv, url }: Reviewer): string | undefined {
  if (kind !== 'anthropic' && kind !== 'openai') return undefined;
  return keyEnv ?? (url ? undefined : `${kind.toUpperCase()}_API_KEY`);
}

/** False when the reviewer is an API whose key is not set, as on a pull request from a fork. */
function hasKey(reviewer: Reviewer): boolean {
  const variable = keyVariable(reviewer);
  return !variable || Boolean(process.env[variable]);
}

/** The reviewers that would work here with no more than their name. */
export function installedReviewers(): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return BUILT_IN_REVIEWERS.filter((name) =>
    name === 'anthropic'
      ? hasKey({ name, kind: name })
      : folders.some((folder) => [name, `${name}.exe`].some((file) => existsSync(join(folder, file)))),
  );
}

/** What to do when a review is asked for and no reviewer is named. */
export function noReviewer(context: Context, check: CheckOf<'role'>): Evidence {
  const found = installedReviewers();
  const choices =
    found.length > 0 ? `Found here: ${found.join(', ')}` : `Built in: ${BUILT_IN_REVIEWERS.join(', ')}`;
  const how = `Add "reviewer: ${found[0] ?? 'claude'}" to ${settingsPath()}, or to this check in ${POLICY_FILE}; the change will be sent to it. ${choices}.`;
  const accepted = acceptedKinds(check);
  if (accepted.includes('self'))
    return {
      state: 'error',
      reason: `no reviewer is named. ${how} Or review it yourself.`,
      fix: commandFor(context, `brief ${check.id}`),
    };
  const byPerson = accepted.includes('person') ? `approve ${check.id}` : `waive ${check.id} --reason ".."`;
  return {
    state: 'error',
    reason: 'no reviewer is named',
    fix: `${how} Or a person can run: ${commandFor(context, byPerson)}`,
  };
}
