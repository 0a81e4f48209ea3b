// Starting, replacing and stopping the daemon. A warm command never loads this file.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { childEnvironment, GstackError, isAlive, packageFile, readText, systemCode } from '@gstack/core';
import type { Reply, Request } from '../protocol.ts';
import {
  type Carried,
  currentBuild,
  type DaemonState,
  FRESH,
  OUTPUT_FOLDER,
  readState,
  statePath,
  writeState,
} from '../state-file.ts';
import { exchange, type Silence } from './exchange.ts';
import { keepOutOfGit } from './ignore.ts';
import { daemonLives, reap } from './processes.ts';

export interface Place {
  root: string;
  session?: string;
}

const START_MS = 20_000;

/** Sends a request to a daemon that may be starting still. */
export async function exchangeOnceUp(
  state: DaemonState,
  request: Omit<Request, 'token'>,
): Promise<Reply | Silence> {
  for (const start = Date.now(); ; await sleep(5)) {
    const outcome = await exchange(state, request);
    if (outcome !== 'unreachable' || !daemonLives(state) || Date.now() - start > START_MS) return outcome;
  }
}

/** Starts a daemon in place of `old`, unless another command has just done so. */
export async function replaceDaemon(place: Place, old: DaemonState | undefined): Promise<DaemonState> {
  return withLock(place, async () => {
    const current = readState(place.root, place.session);
    if (current && current.folder !== old?.folder) return current;
    if (old) await reap(old);
    const state = spawnDaemon(place, { ...FRESH, ...current?.carried });
    writeState(state, place.session);
    keepOutOfGit(place.root);
    return state;
  });
}

export async function stopDaemon(place: Place, state: DaemonState): Promise<void> {
  await withLock(place, async () => {
    await reap(state);
    if (readState(place.root, place.session)?.folder === state.folder)
      rmSync(statePath(place.root, place.session));
  });
}

export function startFailure({ folder }: DaemonState): GstackError {
  const log = readText(join(folder, 'log'))?.trim().slice(-1000) ?? '';
  return new GstackError('tool', `The browser's daemon did not start.\n${log}`.trim(), {
    fix: 'It needs to listen on a socket in the temporary folder. Allow that, or set TMPDIR.',
  });
}

function spawnDaemon({ root, session }: Place, carried: Carried): DaemonState {
  // A socket's path may be about 100 bytes long, and Chromium puts one of its own in here.
  const temporary = tmpdir().length > 36 && process.platform !== 'win32' ? '/tmp' : tmpdir();
  const folder = mkdtempSync(join(temporary, 'gstack-browse-'));
  const argv = [packageFile('dist/gstack.cjs'), 'browse-daemon', folder, root];
  const child = spawn(process.execPath, session ? [...argv, session] : argv, {
    cwd: folder,
    // It makes no TLS calls, and reading certificates triples Node's start.
    env: childEnvironment({ NODE_EXTRA_CA_CERTS: undefined }),
    detached: true,
    stdio: ['ignore', 'ignore', openSync(join(folder, 'log'), 'w')],
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  const token = Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString('base64url');
  return { version: 1, build: currentBuild(), root, pid: child.pid ?? 0, folder, token, carried, holds: [] };
}

async function withLock<T>({ root, session = '' }: Place, work: () => Promise<T>): Promise<T> {
  const lock = join(root, OUTPUT_FOLDER, 'sessions', `${session}.lock`);
  mkdirSync(dirname(lock), { recursive: true });
  while (!claim(lock)) await sleep(20);
  try {
    return await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function claim(lock: string): boolean {
  try {
    writeFileSync(lock, `${process.pid}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
  }
  const holder = readText(lock);
  const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  const isLeftOver = Math.abs(age) > START_MS || (holder && !isAlive(Number(holder)));
  if (isLeftOver && readText(lock) === holder) rmSync(lock, { force: true });
  return false;
}
