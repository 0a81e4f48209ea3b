import { stripVTControlCharacters } from 'node:util';
import { formatDuration, GstackError, messageOf, systemCode } from '@gstack/core';
import type { Result } from '../protocol.ts';
import { BROWSE_COMMANDS } from '../table/commands.ts';
import type { Step } from '../table/parse.ts';
import { within } from '../time.ts';
import { type Answer, Call, type Caller, failed, type Handler } from './call.ts';
import { describeDialog } from './dialogs.ts';
import { present } from './present.ts';
import type { Session } from './session.ts';
import { settle } from './settle.ts';
import { SNAPSHOT_AGAIN } from './target.ts';

const NEEDS_NO_PAGE = /^(dialog-.*|url|tabs?|closetab|console|network|cookie.*|more|record|pair|route)$/;
const NAVIGATES = /^(goto|back|forward|reload|newtab)$/;
const RUNS_SCRIPT = /^(js|eval)$/;
const PAGE_CHANGED =
  /stale element|context (with specified id|was destroyed)|uniqueContextId not found|target navigated|Promise was collected/i;
const ANSWER_DIALOG = 'gstack browse dialog-accept, or gstack browse dialog-dismiss';

/** Runs one command to its answer, a dialog or its deadline, whichever comes first. */
export async function runStep(
  session: Session,
  step: Step,
  caller: Caller,
  handler: Handler,
): Promise<Result> {
  const earlier = session.takeNews().map((news) => `earlier, ${news}`);
  const done = new AbortController();
  const call = new Call(session, step, caller, done.signal);
  const isAction = acts(step) && !step.name.startsWith('dialog-');
  if (isAction) session.dialogs.closedAlert = false;

  let result: Result;
  try {
    const blocked = new Promise<Answer>((resolve) => {
      session.dialogs.onBlocked = () =>
        resolve({ ok: acts(step), message: `A dialog is waiting. Answer it: ${ANSWER_DIALOG}` });
    });
    const answer = await within(call.limitMs, Promise.race([perform(call, step, handler), blocked]));
    done.abort();
    if (!answer) throw await timedOut(call, step);
    const message = [answer.message, ...call.notes].filter(Boolean).join(' ') || undefined;
    result = { command: step.name, ...answer, ok: answer.ok ?? true, message };
  } catch (error) {
    done.abort();
    const { code, message, fix } = explain(error);
    result = { command: step.name, ok: false, error: { code, message, fix } };
  }
  if (result.ok) record(call, step);
  if (result.ok && isAction) session.dialogs.prepared = undefined;
  return present(
    session,
    { ...result, effects: [...earlier, ...session.takeNews()] },
    { all: Boolean(step.flags.all) },
  );
}

function acts({ name }: Step): boolean {
  return BROWSE_COMMANDS[name].group === 'Act' || NAVIGATES.test(name) || RUNS_SCRIPT.test(name);
}

function record({ session, code, before }: Call, step: Step): void {
  const { recording } = session.setup;
  recording?.add(step, code);
  const isSameTab = session.tabs.includes(before.tab);
  if (isSameTab && acts(step) && !NAVIGATES.test(step.name))
    recording?.addMove(before.url, before.tab.watch.url);
}

async function perform(call: Call, step: Step, handler: Handler): Promise<Answer> {
  const { open } = call.session.dialogs;
  if (open && !NEEDS_NO_PAGE.test(step.name))
    throw failed(`A dialog is waiting: ${describeDialog(open)}.`, ANSWER_DIALOG);
  const reads = /^(Look|Read)$/.test(BROWSE_COMMANDS[step.name].group);

  const learning = reads && !open ? learnPasswords(call) : undefined;
  if (acts(step)) {
    await learning;
    const answer = await handler(call);
    if (!NAVIGATES.test(step.name) && call.session.tabs.length > 0) await settle(call);
    return answer;
  }
  // Reading again is harmless, and a redirect is no reason to fail.
  const again = (error: unknown) =>
    reads && PAGE_CHANGED.test(messageOf(error)) ? handler(call) : Promise.reject(error);
  return handler(call)
    .catch(again)
    .finally(() => learning);
}

/** Also those that a person or a script put there. A stuck frame must not hold the logs back. */
async function learnPasswords({ tab, session }: Call): Promise<void> {
  const learning = [...tab.watch.documents.values()].map(async (document) => {
    for (const password of await document.call('passwords')) session.setup.secrets.add(password);
  });
  await within(500, Promise.allSettled(learning));
}

async function timedOut(call: Call, { name }: Step): Promise<GstackError> {
  const { chrome } = call.session;
  const message = `${name} did not finish in ${formatDuration(call.limitMs)}.`;
  if (await chrome.isFrozen()) {
    await chrome.kill();
    return failed(
      `${message} The browser had frozen, and has been ended.`,
      'The next command starts another.',
    );
  }
  if (call.tab.watch.isNavigating)
    return failed(`${message} The page is still loading.`, 'Try again, or add --timeout 60s.');
  if (await call.tab.responds(500)) return failed(message, 'Add --timeout 60s.');
  return failed(
    `${message} The page is busy and does not respond.`,
    'Wait and try again, or stop its script: gstack browse reload',
  );
}

function explain(error: unknown): GstackError {
  if (error instanceof GstackError) return error;
  const text = stripVTControlCharacters(messageOf(error));
  if (systemCode(error)) return new GstackError('input', text);
  if (PAGE_CHANGED.test(text)) return failed('The page changed while the command ran.', SNAPSHOT_AGAIN);
  // Playwright's first line says what failed, and its log says why.
  const [first = '', ...log] = text.split('\n');
  const why = log
    .findLast((line) => /intercepts pointer|element is (not|outside)/.test(line))
    ?.replace(/^\W*- /, '');
  return failed(
    `${first.replace(/^\w+\.\w+: (Error: )?/, '')}${why ? ` Last seen: ${JSON.stringify(why)}` : ''}`,
  );
}
