import { connect } from 'node:net';
import { HEARTBEAT_MS, type Reply, type Request } from '../protocol.ts';
import { type DaemonState, socketPath } from '../state-file.ts';

/** `unreachable` and `frozen`: the request was not taken up. `died`: it may have run in part. */
export type Silence = 'unreachable' | 'frozen' | 'died';

const SUSPICIOUS_MS = 4 * HEARTBEAT_MS;
const HOPELESS_MS = 30_000;

export function exchange(state: DaemonState, request: Omit<Request, 'token'>): Promise<Reply | Silence> {
  return new Promise((resolve) => {
    const socket = connect(socketPath(state.folder));
    const finish = (outcome: Reply | Silence) => {
      clearInterval(watch);
      socket.destroy();
      resolve(outcome);
    };
    let text = '';
    let heardAt = Date.now();
    const watch = setInterval(async () => {
      const silentMs = Date.now() - heardAt;
      if (silentMs < SUSPICIOUS_MS) return;
      const { isSuspended } = await import('./processes.ts');
      if (silentMs > HOPELESS_MS || isSuspended(state.pid)) finish(text ? 'died' : 'frozen');
    }, SUSPICIOUS_MS / 2);

    socket.setEncoding('utf8').write(`${JSON.stringify({ ...request, token: state.token })}\n`);
    socket.on('data', (chunk: string) => {
      heardAt = Date.now();
      text += chunk;
      if (chunk.endsWith('\n') && text.trimStart()) finish(JSON.parse(text));
    });
    socket.on('error', () => {}).on('close', () => finish(text ? 'died' : 'unreachable'));
  });
}
