import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { childEnvironment, gstackVersion, readText } from '@gstack/core';
import { isOurCommand } from './hook-command.ts';

interface ListedHook {
  command?: string;
  enabled: boolean;
  trustStatus: string;
}

const PATIENCE_MS = 15_000;
const APPROVE = 'Codex skips hooks until a person approves them: start `codex` here and open /hooks';

/** Approval is by a hash that only Codex can work out, so Codex is asked, once there is any approval at all. */
export async function codexApproval(root: string): Promise<string | undefined> {
  const config = readText(join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'));
  if (!config?.includes('trusted_hash')) return APPROVE;
  const hooks = await listHooks(root);
  if (!hooks) return '`codex app-server` did not say whether its hooks are approved: check /hooks in Codex';
  const ours = hooks.filter(({ command = '' }) => isOurCommand(command));
  const approved =
    ours.length > 0 && ours.every(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted');
  return approved ? undefined : APPROVE;
}

function listHooks(cwd: string): Promise<ListedHook[] | undefined> {
  // Not `startProcess`, which closes the input at once. sh finds npm's script on Windows too.
  const server = spawn('sh', ['-c', 'exec codex app-server'], {
    cwd,
    env: childEnvironment(),
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: PATIENCE_MS,
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  let hooks: ListedHook[] | undefined;
  let unread = '';
  server.stdin.on('error', () => {});
  server.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (unread + chunk).split('\n');
    unread = lines.pop() ?? '';
    for (const { id, result } of lines
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line))) {
      if (id === 1) {
        send({ method: 'initialized' });
        send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } });
      } else if (id === 2) {
        hooks = result?.data?.[0]?.hooks;
        server.stdin.end();
      }
    }
  });
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'gstack', version: gstackVersion() } } });
  return new Promise((resolve) => {
    server.on('error', () => resolve(undefined)).on('close', () => resolve(hooks));
  });
}
