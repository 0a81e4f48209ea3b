// Everything but the warm path: no daemon yet, a dead, frozen or outdated one, and the commands that end one.
import { GstackError } from '@gstack/core';
import { type Reply, type Request, STEP_FAILED } from '../protocol.ts';
import { currentBuild, type DaemonState, readState } from '../state-file.ts';
import type { Silence } from './exchange.ts';
import { exchangeOnceUp, type Place, replaceDaemon, startFailure, stopDaemon } from './lifecycle.ts';
import { daemonLives } from './processes.ts';

type Unsigned = Omit<Request, 'token'>;
type Trouble = Silence | 'outdated' | 'restart';

const CAUSES: Record<Trouble, string> = {
  unreachable: 'The browser had been killed',
  died: 'The browser was killed during the command',
  frozen: 'The browser had frozen',
  outdated: 'The browser belonged to another build of gstack',
  restart: 'The browser was closed',
};

function lossOf(state: DaemonState, trouble: Trouble): string {
  const cause = state.idle ? 'The browser had stopped after being idle' : CAUSES[trouble];
  return `${cause}. ${state.holds?.length ? `Lost: ${state.holds.join('; ')}.` : 'It held nothing.'}`;
}

/** `silence` is how the daemon in `state` met this request, if it has been asked. */
export async function recover(
  place: Place,
  state: DaemonState | undefined,
  request: Unsigned,
  silence?: Silence,
): Promise<Reply> {
  const command = request.steps.length === 1 ? request.steps[0]?.name : undefined;
  if (command === 'stop') return stop(place, state);
  const trouble = state && (command === 'restart' ? 'restart' : await diagnose(state, request, silence));
  if (typeof trouble === 'object') return trouble;

  const notices = state && trouble ? [lossOf(readState(place.root, place.session) ?? state, trouble)] : [];
  if (command === 'status') {
    const message = 'Not running. The next command starts it.';
    return { results: [{ command, ok: true, message, data: { running: false } }], notices };
  }
  if (state && trouble === 'died') {
    await stopDaemon(place, state);
    const error = { code: STEP_FAILED, message: 'The command may have run in part, and was not run again.' };
    return { results: [{ command: command ?? 'chain', ok: false, error }], notices };
  }
  const fresh = await replaceDaemon(place, state);
  const reply = await exchangeOnceUp(fresh, request);
  if (typeof reply === 'object') {
    return { ...reply, notices: [...notices.map((loss) => `${loss} Started a new one.`), ...reply.notices] };
  }
  const failure =
    reply === 'unreachable' ? startFailure(fresh) : new GstackError('tool', `${CAUSES[reply]}.`);
  await stopDaemon(place, fresh);
  throw failure;
}

async function diagnose(state: DaemonState, request: Unsigned, silence?: Silence): Promise<Reply | Trouble> {
  if (state.build !== currentBuild()) return 'outdated';
  // Another command may have started it a moment ago.
  return silence === 'unreachable' && daemonLives(state)
    ? exchangeOnceUp(state, request)
    : (silence ?? 'unreachable');
}

// It asks the daemon nothing, so no stuck page or frozen daemon can hold it up.
async function stop(place: Place, state: DaemonState | undefined): Promise<Reply> {
  const message = state && daemonLives(state) ? 'Stopped.' : 'Not running.';
  if (state) await stopDaemon(place, state);
  return { results: [{ command: 'stop', ok: true, message }], notices: [] };
}
