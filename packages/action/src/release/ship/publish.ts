// The push and the pull request.
import { findCommit, listSome, shellQuote, shortId } from '@gstack/core';
import { findGitHub } from '../../github/access.ts';
import { connect } from '../../github/client.ts';
import { headOf, type PullLink, pullsOf } from '../pulls.ts';
import { talkToRemote } from '../remotes.ts';
import { Stopped } from '../steps.ts';
import { withBody } from './body.ts';
import type { Shipment } from './shipment.ts';

export interface Outcome {
  version?: string;
  title?: string;
  body?: string;
  pullRequest?: PullLink;
}

const TITLE_LIMIT = 256;

export function push({ repo, remotes, branch, options, steps }: Shipment): void {
  const ref = `refs/heads/${branch}`;
  // The lease alone would overwrite a teammate's commit that a background fetch has brought.
  const force = options.forceWithLease ? [`--force-with-lease=${ref}`, '--force-if-includes'] : [];
  const args = [
    'push',
    '--porcelain',
    '--set-upstream',
    '--no-follow-tags',
    ...force,
    remotes.push,
    `${ref}:${ref}`,
  ];
  const { status, stdout, stderr } = talkToRemote(repo, args);
  const where = `${remotes.push}/${branch}`;
  if (status === 0) {
    const head = shortId(findCommit(repo, ref) ?? '');
    const known = /^=\t/m.test(stdout.toString());
    steps.add(
      'push',
      known ? 'skipped' : 'done',
      known ? `${where} is at ${head} already` : `${head} to ${where}`,
    );
    return;
  }
  if (!stdout.includes('[rejected]'))
    throw new Stopped({ step: 'push', reason: 'git could not push', output: `${stderr}\n${stdout}` });
  const pull = `git pull --no-rebase ${shellQuote(remotes.push)} ${shellQuote(branch)}`;
  const orForce = options.forceWithLease
    ? ''
    : `. If you rewrote them on purpose: ${repo.command('ship --force-with-lease')}`;
  throw new Stopped({
    step: 'push',
    reason: `${where} has commits that this branch lacks`,
    fix: `Take them in with: ${pull}${orForce}`,
  });
}

/** Why no pull request can be opened from here, if so. */
export function whyNoPull({ repo, remotes }: Shipment): string | undefined {
  const access = findGitHub(repo, remotes.trunk);
  if (!access) return `${remotes.trunk} is not on GitHub`;
  return access.token ? undefined : 'there is no token in GH_TOKEN or GITHUB_TOKEN';
}

export async function openPull(
  shipment: Shipment,
  wording: { title: string; body: string },
): Promise<PullLink | undefined> {
  const { repo, remotes, branch, target, options, steps } = shipment;
  const access = findGitHub(repo, remotes.trunk);
  if (!access?.token) {
    steps.add('pull request', 'skipped', `${whyNoPull(shipment)}; open it with the text below`);
    return undefined;
  }
  const github = await connect(access);
  const { api, where } = github;
  const title = wording.title.replace(/\s+/g, ' ').slice(0, TITLE_LIMIT);
  const open = await pullsOf(repo, github, remotes, branch, 'open');
  const existing = open.find(({ base }) => base.ref === target) ?? open[0];
  if (!existing) {
    const { data } = await api.rest.pulls.create({
      ...where,
      title,
      body: wording.body,
      ...headOf(repo, github, remotes, branch),
      base: target,
      draft: options.draft,
    });
    steps.add('pull request', 'done', `opened #${data.number}`);
    return { number: data.number, url: data.html_url };
  }

  const body = withBody(existing.body ?? '', wording.body);
  const changes = {
    ...(body !== existing.body && { body }),
    ...(options.title && title !== existing.title && { title }),
    ...(options.base && target !== existing.base.ref && { base: target }),
  };
  const changed = listSome(Object.keys(changes));
  if (changed) await api.rest.pulls.update({ ...where, pull_number: existing.number, ...changes });
  const detail = changed
    ? `updated the ${changed} of #${existing.number}`
    : `#${existing.number} is up to date`;
  steps.add('pull request', changed ? 'done' : 'skipped', detail);
  return { number: existing.number, url: existing.html_url };
}
