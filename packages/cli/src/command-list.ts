import type { Command } from 'commander';

/** A command's file describes it: summary, arguments, options, an example and the action. */
export type CommandModule = { define(command: Command, wholeProgram: () => Promise<Command>): void };

/** In the order of `gstack --help`. Only the command that was asked for is loaded. */
export const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  // Setting up
  init: () => import('./commands/init.ts'),
  install: () => import('./commands/install.ts'),
  uninstall: () => import('./commands/uninstall.ts'),
  doctor: () => import('./commands/doctor.ts'),
  upgrade: () => import('./commands/upgrade.ts'),
  completions: () => import('./commands/completions.ts'),
  // Gates
  status: () => import('./commands/status.ts'),
  gate: () => import('./commands/gate.ts'),
  run: () => import('./commands/run.ts'),
  brief: () => import('./commands/brief.ts'),
  submit: () => import('./commands/submit.ts'),
  approve: () => import('./commands/approve.ts'),
  waive: () => import('./commands/waive.ts'),
  ci: () => import('./commands/ci.ts'),
  ledger: () => import('./commands/ledger.ts'),
  key: () => import('./commands/key.ts'),
  // Built-in checks
  scan: () => import('./commands/scan.ts'),
  qa: () => import('./commands/qa.ts'),
  benchmark: () => import('./commands/benchmark.ts'),
  canary: () => import('./commands/canary.ts'),
  // Browser
  browse: () => import('./commands/browse.ts'),
  // Guards
  careful: () => import('./commands/careful.ts'),
  freeze: () => import('./commands/freeze.ts'),
  unfreeze: () => import('./commands/unfreeze.ts'),
  // Release and reflect
  ship: () => import('./commands/ship.ts'),
  land: () => import('./commands/land.ts'),
  retro: () => import('./commands/retro.ts'),
  health: () => import('./commands/health.ts'),
  report: () => import('./commands/report.ts'),
  // Plans and memory
  plan: () => import('./commands/plan.ts'),
  next: () => import('./commands/next.ts'),
  board: () => import('./commands/board.ts'),
  context: () => import('./commands/context.ts'),
  learn: () => import('./commands/learn.ts'),
};
