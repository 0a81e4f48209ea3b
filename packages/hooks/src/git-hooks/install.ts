import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Edits, isInside, type Repo, withMarkedLines, withoutMarkedLines } from '@gstack/core';
import { hooksFolder, hooksIn, hooksPathSetting, mainWorktree, setHooksPath } from './folder.ts';
import { HUSKY_FOLDER, isHuskyStubs, joinHusky, leaveHusky, pointGitAtHusky } from './husky.ts';
import { joinLefthook, leaveLefthook, lefthookCallsGstack, usesLefthook } from './lefthook.ts';
import { installLfsHooks, usesLfs } from './lfs.ts';
import { behindPreCommit, LEGACY_SUFFIX, usesPreCommit } from './pre-commit.ts';
import { hasScriptAside, joinScript, leaveScript } from './script.ts';
import { forwardingFolder, forwardTo, isForwarding, stopForwarding } from './shared-folder.ts';
import { GIT_HOOKS } from './table.ts';

export interface InstalledHooks {
  /** Files that must be tracked, although git ignores them. */
  track: string[];
  /** What is left for a person to do. */
  notes: string[];
}

/**
 * Joins the hooks that this clone has. With `offerHusky`, a clone that has none gets husky. `hasHusky` says that the
 * project runs husky itself.
 */
export async function installGitHooks(
  repo: Repo,
  edits: Edits,
  { offerHusky, hasHusky }: { offerHusky: boolean; hasHusky: boolean },
): Promise<InstalledHooks> {
  const former = hooksPathSetting(repo, '--local');
  edits.whenUndone(() => setHooksPath(repo, former));
  // A clone that was moved still names its old place.
  if (isForwarding(hooksPathSetting(repo) ?? '')) setHooksPath(repo, forwardingFolder(repo));
  let folder = hooksFolder(repo);
  const husky = isHuskyStubs(folder) ? huskyHere(repo, folder) : huskyToStart(repo, folder, offerHusky);
  if (husky) {
    const track = await joinHusky(repo, edits, husky, { hasHusky });
    keepLineEnds(edits, husky, ['_/* text eol=lf linguist-generated']);
    if (!isHuskyStubs(folder) || !existsSync(folder)) pointGitAtHusky(repo, husky);
    return { track, notes: [] };
  }

  if (![repo.commonDir, mainWorktree(repo), repo.root].some((own) => isInside(own, folder))) {
    forwardTo(repo, edits, folder);
    folder = forwardingFolder(repo);
  }
  const notes = joinLefthook(repo, edits);
  installLfsHooks(repo, edits, join(folder, 'pre-push'));
  for (const { name } of GIT_HOOKS) {
    const script = behindPreCommit(join(folder, name));
    if (!lefthookCallsGstack(repo, edits.read(script) ?? '')) joinScript(edits, script, name);
  }
  if (!isInside(repo.commonDir, folder)) keepLineEnds(edits, folder);
  return { track: [], notes };
}

// An agent host may have made the path absolute. The files to write are still this worktree's.
function huskyHere(repo: Repo, stubs: string): string {
  if (isInside(repo.root, stubs)) return dirname(stubs);
  const main = mainWorktree(repo);
  return repo.path(isInside(main, stubs) ? dirname(stubs).slice(main.length) : HUSKY_FOLDER);
}

/** Pointing git at husky switches every other hook off, so it is done only where there is none. */
function huskyToStart(repo: Repo, folder: string, offered: boolean): string | undefined {
  const wanted = offered || existsSync(repo.path(HUSKY_FOLDER, '_/h'));
  if (!wanted || hooksPathSetting(repo) !== undefined) return undefined;
  if (hooksIn(folder).length > 0 || hasScriptAside(folder)) return undefined;
  return usesLefthook(repo) || usesPreCommit(repo) || usesLfs(repo) ? undefined : repo.path(HUSKY_FOLDER);
}

function keepLineEnds(edits: Edits, folder: string, more: string[] = []): void {
  const file = join(folder, '.gitattributes');
  const lines = [...GIT_HOOKS.map(({ name }) => `/${name} text eol=lf`), ...more];
  edits.write(file, withMarkedLines(edits.read(file), lines));
}

/** Takes out what `installGitHooks` put in. Returns the files that git should ignore again. */
export function removeGitHooks(repo: Repo, edits: Edits, { hasHusky }: { hasHusky: boolean }): string[] {
  const live = hooksFolder(repo);
  const husky = isHuskyStubs(live) ? huskyHere(repo, live) : repo.path(HUSKY_FOLDER);
  const folders = new Set([join(repo.commonDir, 'hooks'), ...(isHuskyStubs(live) ? [] : [live])]);
  for (const folder of folders) {
    for (const { name } of GIT_HOOKS) {
      // A hook manager that came after us has renamed our script.
      for (const suffix of ['', LEGACY_SUFFIX, '.old']) leaveScript(edits, join(folder, name + suffix), name);
    }
  }
  for (const folder of [...folders, husky]) edits.update(join(folder, '.gitattributes'), withoutMarkedLines);
  leaveLefthook(repo, edits);
  stopForwarding(repo, edits);
  return leaveHusky(repo, edits, husky, { hasHusky });
}
