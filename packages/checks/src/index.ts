export type { Outcome, RunOptions } from './run-one.ts';
export * from './runner.ts';
export * from './select.ts';
