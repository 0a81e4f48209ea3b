import { join } from 'node:path';
import { type AppSpec, type BaseApp, flowFile, stateFile } from '@gstack/browser';
import { type Context, GstackError, loadPolicyAt, type Policy } from '@gstack/core';
import type { Workspaces } from '../workspace/workspaces.ts';
import { copyLinkedPackages, installSteps } from './dependencies.ts';

/** An app as the policy writes it. */
export type App = NonNullable<Policy['app']>;

/** The app in one folder. A saved state is never committed, so it always comes from `root`. */
export function appIn(
  { folder, env }: { folder: string; env?: NodeJS.ProcessEnv },
  app: App,
  root: string,
): AppSpec {
  const { ready, login, state, ...rest } = app;
  return {
    ...rest,
    folder,
    env,
    readyMs: ready,
    login: login && flowFile(folder, login),
    state: state && stateFile(root, state),
  };
}

/** The base as its own policy serves it, since the change may be to how the app is built. */
export async function baseOf(
  context: Context,
  workspaces: Workspaces,
  head: AppSpec,
  below = '.',
): Promise<{ base: BaseApp; baseMayLackApp: boolean }> {
  const own = context.policy.app && (await appAt(context));
  const base: BaseApp = (use) => {
    const checkout = workspaces.checkOut(context.base.tree);
    const place = { folder: join(checkout.folder, below), env: checkout.env };
    const app = own
      ? {
          ...head,
          start: undefined,
          static: undefined,
          build: undefined,
          ...appIn(place, own, context.repo.root),
        }
      : { ...head, ...place };
    const steps = [
      ...installSteps(checkout, workspaces.foreignLockfiles(context.base.tree)),
      app.build ?? [],
    ].flat();
    copyLinkedPackages(checkout, workspaces.packagesRoot());
    return use({ ...app, build: steps.join(' && ') || undefined });
  };
  return { base, baseMayLackApp: !own };
}

async function appAt({ repo, base }: Context): Promise<App | undefined> {
  try {
    const app = (await loadPolicyAt(repo, base.tree, 'the base'))?.app;
    return app?.url ? undefined : app;
  } catch (error) {
    // The change may be the one that repairs the policy.
    if (error instanceof GstackError && error.code === 'policy') return undefined;
    throw error;
  }
}
