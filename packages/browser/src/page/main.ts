// What the daemon can call in a page. The build bundles this into dist/browse-page.js, as the global `gstack`.
export { aim, aimAndGuard, endGuard, isOnTop } from './aim.ts';
export * from './fields.ts';
export { identify, query, takeMatches } from './identity.ts';
export { elementOf } from './ids.ts';
export { passwords } from './passwords.ts';
export * from './read.ts';
export { noteListeners, snapshot } from './snapshot.ts';
export { timing } from './timing.ts';
export { nextPaint, tick } from './turns.ts';
export * from './view.ts';
