import type { RunOptions } from '@gstack/checks';
import { blockers, fixFor, type Verdict } from '@gstack/core';

export interface ReleaseStep {
  name: string;
  /** `skipped`: there was nothing to do. `planned`: a dry run would do it. */
  state: 'done' | 'skipped' | 'planned' | 'failed';
  detail: string;
}

/** Why `ship` or `land` went no further. It is a result: nothing is left half done. */
export interface Stop {
  step: string;
  reason: string;
  fix?: string;
  /** The way back, where there is one. */
  undo?: string;
  verdict?: Verdict;
  /** What a command printed. */
  output?: string;
}

export interface Watcher extends RunOptions {
  onStep(step: ReleaseStep): void;
  /** A remark, such as what is being waited for. */
  onNote(line: string): void;
  /** A line that a deploy or a rollback has printed. */
  onOutput(line: string): void;
}

export class Stopped extends Error {
  readonly stop: Stop;

  constructor(stop: Stop) {
    super(stop.reason);
    this.stop = stop;
  }
}

export function requireOpen(step: string, verdict: Verdict): void {
  if (blockers(verdict).length === 0) return;
  throw new Stopped({ step, reason: `the ${verdict.gate} gate is closed`, fix: fixFor(verdict), verdict });
}

/** The steps of one run, told to the watcher as they end. */
export class Steps {
  readonly list: ReleaseStep[] = [];
  readonly watcher: Watcher;

  constructor(watcher: Watcher) {
    this.watcher = watcher;
  }

  add(name: string, state: ReleaseStep['state'], detail: string): void {
    const step = { name, state, detail };
    this.list.push(step);
    this.watcher.onStep(step);
  }

  /** Undefined when the work ran to its end. */
  async untilStopped(work: () => Promise<void>): Promise<Stop | undefined> {
    try {
      await work();
      return undefined;
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.add(error.stop.step, 'failed', error.stop.reason);
      return error.stop;
    }
  }
}
