import { posix } from 'node:path';
import type { App } from '@gstack/checks';
import { shellQuote } from '@gstack/core';
import { detectApp } from '../../web/detect.ts';
import type { Part } from './choices.ts';

/** QA and the benchmark, for a project that has a web app. */
export const web: Part = (draft, { project: { repo, packageFolder: folder = '.' } }) => {
  const app = detectApp(repo.path(folder));
  if (!app) return;
  draft.set('app', folder === '.' ? app : fromTheTop(app, folder), 'What qa and benchmark build and open.');
  const warning = 'It presses buttons and sends forms, so the app should run on data that you can lose.';
  draft.check(
    'test',
    'qa',
    { uses: 'qa' },
    `Explores the app in a browser, and fails on new faults.\n${warning}`,
  );
  draft.check(
    'test',
    'benchmark',
    { uses: 'benchmark' },
    'Fails when the app is heavier or slower than the base.',
  );
  draft.require('push', 'qa');
  draft.require('merge', 'benchmark');
  draft.waivable.push('qa', 'benchmark');
};

function fromTheTop(app: App, folder: string): App {
  // Only the top folder's programs are on the PATH.
  const inFolder = (command: string) =>
    `cd ${shellQuote(folder)} && ${command.replace(/^(vite|next) /, 'node_modules/.bin/$&')}`;
  return {
    ...app,
    ...(app.build && { build: inFolder(app.build) }),
    ...(app.start && { start: inFolder(app.start) }),
    ...(app.static && { static: posix.join(folder, app.static) }),
  };
}
