import type { Setup } from '../setup/setup.ts';

/** One line of `doctor`. A warning does not fail it. */
export interface Diagnosis {
  id: string;
  state: 'passed' | 'warning' | 'failed';
  reason: string;
  fix?: string;
}

/** Looks at one part of the set-up, and changes nothing. */
export type Examination = (setup: Setup) => Diagnosis[] | Promise<Diagnosis[]>;

export const passed = (id: string, reason: string): Diagnosis => ({ id, state: 'passed', reason });
export const warning = (id: string, reason: string, fix?: string): Diagnosis => ({
  id,
  state: 'warning',
  reason,
  fix,
});
export const failed = (id: string, reason: string, fix?: string): Diagnosis => ({
  id,
  state: 'failed',
  reason,
  fix,
});
