import { installedReviewers } from '@gstack/checks';
import { loadSettings, readText, settingsPath, writeAtomic } from '@gstack/core';
import { parseDocument } from 'yaml';

/** The reviewers that this machine has, unless the person has named one already. */
export async function reviewersToOffer(): Promise<string[]> {
  const found = installedReviewers();
  return found.length === 0 || (await loadSettings()).reviewer ? [] : found;
}

/** The choice goes into the personal settings, since teammates have other clients and other bills. Gives a note. */
export function settleReviewer(offered: string[], chosen: string | undefined): string {
  if (!chosen)
    return `For independent reviews, this machine has ${offered.join(', ')}. To send changes to one, add "reviewer: ${offered[0]}" to ${settingsPath()}.`;
  const settings = parseDocument(readText(settingsPath()) ?? '');
  settings.set('reviewer', chosen);
  writeAtomic(settingsPath(), settings.toString());
  return `${chosen} is your reviewer, in ${settingsPath()}.`;
}
