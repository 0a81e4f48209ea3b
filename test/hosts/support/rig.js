// Drives a real agent client against a scripted model, with a made-up key, a scratch HOME and no network.
//
// A step is one of:
//   { shell: 'git status' }             the client's shell tool
//   { write: 'a.txt', content: '..' }   its tool for writing a file
//   { patch: '*** Update File: ..' }    Codex's apply_patch
//   { tool: 'Read', input: {..} }       any tool, by the client's own name for it
//   { text: '..' }                      an answer, which ends the turn
//   { status: 401, body: {..} }         an error from the API
// Any step may add `tokens`, the size of the context that the model reports.
import { delimiter, join } from 'node:path';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { CLIENTS_BIN } from './install.js';
import { startModel } from './model.js';

const CLIENTS = { claude, codex, gemini };
// Each run has a network namespace of its own, so one port serves all.
const PORT = '8471';
const UNSHARE = ['unshare', process.getuid() === 0 ? '-n' : '-rn'];
const LOOPBACK_UP = ['sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];
let runs = 0;

/**
 * Runs the client headless in `folder`, with its tools allowed. Adds to the usual result `told`, what each tool
 * call returned to the model, and `requests`, the body of every call to the model.
 */
export function runAgent(name, folder, script, { prompt = 'go', args = CLIENTS[name].args, env } = {}) {
  return runBesideModel(name, folder, [name, ...args], script, { input: prompt, env });
}

/** Runs any command, such as gstack itself, where the client is on PATH and talks to the scripted model. */
export async function runBesideModel(name, folder, argv, script, { input, env } = {}) {
  const client = CLIENTS[name];
  const socket = join(folder.env.TMPDIR, `model-${++runs}.sock`);
  const model = await startModel(client, script, socket);
  const bridge = [process.execPath, join(import.meta.dirname, 'bridge.js'), socket, PORT];
  try {
    const result = await folder.start([...UNSHARE, ...LOOPBACK_UP, ...bridge, ...argv], {
      input,
      env: {
        ...client.configure(folder, `http://127.0.0.1:${PORT}`),
        PATH: [CLIENTS_BIN, folder.env.PATH].join(delimiter),
        SHELL: '/bin/bash',
        ...env,
      },
    });
    if (model.failure) throw model.failure;
    return { ...result, told: model.told, requests: model.requests };
  } finally {
    model.close();
  }
}
