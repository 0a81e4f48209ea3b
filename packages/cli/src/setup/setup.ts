import { hasPolicy, loadPolicy, type Policy, type Repo } from '@gstack/core';
import type { Host } from '@gstack/hooks';
import type { BuildProgram } from '../command-table.ts';
import { configuredHosts, hasHookless } from './hosts.ts';
import { Journal } from './journal.ts';
import { findPin, type Pin } from './pin.ts';

/** What the steps of `init`, `install`, `upgrade` and `uninstall` share. */
export interface Setup {
  repo: Repo;
  /** Every file is written through this, so that it is listed, staged, and put back on failure. */
  edits: Journal;
  /** Its spec is empty until gstack has been pinned. */
  pin: Pin;
  hosts: Host[];
  /** Whether a host that takes no hooks is in use too. */
  hookless: boolean;
  /** The skills quote gstack's own commands. */
  buildProgram: BuildProgram;
  /** False with `--no-install`: no package manager is run. */
  installsPackages: boolean;
  /** Files to track, or to stop tracking, although git ignores them. */
  track: string[];
  untrack: string[];
  /** Things done that are not single files, and things left for a person. */
  done: string[];
  notes: string[];
}

/** One part of the set-up. Each method must change nothing the second time. */
export interface Step {
  /** Writes what is committed. `init` and `upgrade` call it. */
  project?(setup: Setup): void | Promise<void>;
  /** Wires one clone. `install` calls it too. */
  clone?(setup: Setup): void | Promise<void>;
  /** Takes out what the two above put in. */
  remove?(setup: Setup): void | Promise<void>;
}

export function openSetup(repo: Repo, buildProgram: BuildProgram, given: Partial<Setup> = {}): Setup {
  return {
    repo,
    buildProgram,
    edits: given.edits ?? new Journal(repo),
    pin: given.pin ?? findPin(repo) ?? { folder: '.', spec: '' },
    hosts: given.hosts ?? configuredHosts(repo),
    hookless: given.hookless || hasHookless(repo),
    installsPackages: given.installsPackages ?? true,
    track: [],
    untrack: [],
    done: [],
    notes: [],
  };
}

/** A broken policy must not keep the hooks from being installed; the gates will name its faults. */
export async function policyIfValid({ repo }: Pick<Setup, 'repo'>): Promise<Policy | undefined> {
  return hasPolicy(repo) ? loadPolicy(repo).catch(() => undefined) : undefined;
}
