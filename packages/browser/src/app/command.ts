import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import {
  childEnvironment,
  formatDuration,
  GstackError,
  printable,
  runProcess,
  shellLine,
  startProcess,
} from '@gstack/core';
import { OutOfTime, timeLeft } from './deadline.ts';
import type { AppSpec, Server } from './types.ts';

const READY_MS = 60_000;
const BUILD_MS = 10 * 60_000;
// What a proxy or a framework answers while the app behind it starts. Our poll is not the page's verdict.
const WARMING_UP = new Set([502, 503, 504]);

export async function build(line: string, app: AppSpec): Promise<void> {
  const left = timeLeft(app);
  const options = { cwd: app.folder, env: environmentOf(app), timeoutMs: left ?? BUILD_MS };
  const { exitCode, timedOut, output } = await runProcess(shellLine(line), options);
  if (exitCode === 0) return;
  if (timedOut && left) throw new OutOfTime();
  const ending = timedOut ? `ran for over ${formatDuration(BUILD_MS)}` : `exited with ${exitCode}`;
  throw failure(`The build \`${line}\` ${ending}.`, output, `Make this pass: ${line}`);
}

/** Starts the app on a free port and polls that port: what a server logs says nothing reliable. */
export async function startServer(line: string, app: AppSpec): Promise<Server> {
  const readyMs = app.readyMs ?? READY_MS;
  const waitMs = Math.min(readyMs, timeLeft(app) ?? readyMs);
  const port = await freePort();
  // Not 127.0.0.1: a server that listens on "localhost" may take only the IPv6 address.
  const url = `http://localhost:${port}/`;
  const env = { ...environmentOf(app), PORT: String(port), BROWSER: 'none' };
  const child = startProcess(shellLine(line), { cwd: app.folder, env });
  let exitCode: number | undefined;
  child.done.then(
    (result) => (exitCode = result.exitCode),
    () => (exitCode = 127),
  );
  const server: Server = {
    url,
    assertAlive() {
      if (exitCode === undefined) return;
      const fix = 'The start command must keep running, in the foreground, on the port in $PORT.';
      throw failure(`\`${line}\` exited with ${exitCode}.`, child.output(), fix);
    },
    stop: async () => void (await child.stop()),
  };

  const deadline = AbortSignal.timeout(waitMs);
  while (!(await answers(url, deadline))) {
    server.assertAlive();
    if (deadline.aborted) {
      await child.stop();
      if (waitMs < readyMs) throw new OutOfTime();
      const message = `\`${line}\` did not answer at ${url} within ${formatDuration(readyMs)}.`;
      throw failure(message, child.output(), 'Make it listen on $PORT, as in: npm run dev -- --port $PORT');
    }
    await sleep(50);
  }
  return server;
}

function environmentOf({ folder, env = childEnvironment() }: AppSpec): NodeJS.ProcessEnv {
  // Windows spells it Path, and only process.env finds it under either name.
  const path = env.PATH ?? process.env.PATH;
  return { ...env, PATH: [join(folder, 'node_modules/.bin'), path].join(delimiter) };
}

async function answers(url: string, signal: AbortSignal): Promise<boolean> {
  try {
    const response = await fetch(url, { redirect: 'manual', signal });
    await response.body?.cancel();
    return !WARMING_UP.has(response.status);
  } catch {
    return false;
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

function failure(message: string, output: string, fix: string): GstackError {
  const lines = stripVTControlCharacters(output).trim().split(/\r?\n/).slice(-30);
  const shown = output.trim()
    ? `Its output:\n${lines.map((line) => `  ${printable(line.replaceAll('\t', '  '))}`).join('\n')}`
    : 'It printed nothing.';
  return new GstackError('tool', `${message} ${shown}`, { fix });
}
