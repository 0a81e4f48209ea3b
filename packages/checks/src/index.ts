export type { Outcome, RunOptions } from './run-one.ts';
export * from './runner.ts';
export * from './scan/change.ts';
export * from './scan/disk.ts';
export * from './scan/examples.ts';
export * from './scan/result.ts';
export * from './scan/rules.ts';
export * from './select.ts';
