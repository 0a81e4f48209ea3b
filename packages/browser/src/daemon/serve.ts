import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GstackError, parseDuration } from '@gstack/core';
import { HEARTBEAT_MS, type Request } from '../protocol.ts';
import { type DaemonState, readState, socketPath, statePath, writeState } from '../state-file.ts';
import { Daemon } from './daemon.ts';
import { keepHeapSmall } from './memory.ts';
import { isSameToken } from './token.ts';

const IDLE_MS = 30 * 60_000;
const LARGEST_REQUEST = 8 * 1024 * 1024;

/** The daemon's whole life. No web page can reach the socket, which only its owner can open. */
export async function serve([folder = '', root = '', session]: string[]): Promise<void> {
  const state = await stateOf(folder, root, session);
  const daemon = new Daemon(state);
  const idleMs = parseDuration(process.env.GSTACK_BROWSE_IDLE ?? '') ?? IDLE_MS;
  const isCurrent = () => readState(root, session)?.folder === folder;

  let saved = '';
  const save = (extra: Partial<DaemonState> = {}) => {
    const now = { ...state, holds: daemon.holds, ...extra };
    if (JSON.stringify(now) !== saved && isCurrent()) writeState(now, session);
    saved = JSON.stringify(now);
  };
  const exit = async () => {
    server.close();
    await daemon.close();
    // Windows will not remove the folder that a process stands in.
    process.chdir(dirname(folder));
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    process.exit(0);
  };

  let callers = 0;
  const server = createServer(async (socket) => {
    socket.on('error', () => {});
    const request = await readRequest(socket);
    if (!request || !isSameToken(request.token, state.token)) return void socket.destroy();
    socket.write('\n');
    const heartbeat = setInterval(() => socket.write('\n'), HEARTBEAT_MS);
    callers++;
    const reply = await daemon.answer(request, () => !socket.destroyed);
    callers--;
    clearInterval(heartbeat);
    // With no browser there is nothing to keep, and the next try should see the user's new PATH or settings.
    const isUseless = !daemon.hasStarted && callers === 0 && reply.results.some((result) => !result.ok);
    if (isUseless && isCurrent()) rmSync(statePath(root, session));
    else save();
    socket.end(`${JSON.stringify(reply)}\n`, () => {
      if (daemon.hasStarted) keepHeapSmall(reply.results.length);
      if (isUseless) void exit();
    });
  });
  server.listen(socketPath(folder), () => {
    if (process.platform !== 'win32') chmodSync(socketPath(folder), 0o600);
  });

  setInterval(
    () => {
      // The worktree has been deleted, or another daemon has taken over.
      if (!isCurrent()) return exit();
      if (callers > 0 || Date.now() - daemon.lastUsedAt < idleMs) return;
      save({ idle: true });
      return exit();
    },
    Math.min(idleMs / 2, 5000),
  );
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, exit);
  // A tab that closes fails whatever was still under way in it. That is no reason to lose the others.
  process.on('unhandledRejection', () => {});
}

/** The client writes the file just after it has started us. */
async function stateOf(folder: string, root: string, session?: string): Promise<DaemonState> {
  for (let tries = 0; tries < 500; tries++) {
    const state = readState(root, session);
    if (state?.folder === folder) return state;
    await sleep(10);
  }
  throw new GstackError('usage', 'gstack starts this by itself.', { fix: 'gstack browse --help' });
}

function readRequest(socket: Socket): Promise<Request | undefined> {
  return new Promise((resolve) => {
    let text = '';
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
      if (text.length > LARGEST_REQUEST) return resolve(undefined);
      if (!chunk.includes('\n')) return;
      try {
        resolve(JSON.parse(text));
      } catch {
        resolve(undefined);
      }
    });
  });
}
