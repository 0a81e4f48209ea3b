// What the client and the daemon say to each other: one line of JSON each way.
import type { Step } from './table/parse.ts';

export interface Request {
  token: string;
  cwd: string;
  steps: Step[];
  /** Where this caller's windows open, for `handoff`. */
  display: Record<string, string | undefined>;
}

export interface Result {
  command: string;
  ok: boolean;
  /** What was done. Anything in double quotes is the page's. */
  message?: string;
  /** The page's own text. Untrusted. */
  content?: string;
  /** The same as a value, for programs. Untrusted. */
  data?: unknown;
  /** What the step caused. Untrusted. */
  effects?: string[];
  /** What was left out, and how to get it. */
  cut?: string;
  error?: { code: string; message: string; fix?: string };
}

export interface Reply {
  results: Result[];
  /** About the browser itself, such as state that was lost. */
  notices: string[];
}

/** The error code of a step that was tried and failed (exit 1). Any other means that it could not be tried. */
export const STEP_FAILED = 'state';

/** A daemon at work sends an empty line this often, so that busy is never taken for dead. */
export const HEARTBEAT_MS = 500;
