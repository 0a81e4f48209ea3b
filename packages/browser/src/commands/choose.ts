// Actions in which the browser would show something of its own: a list of options, a file picker, a dialog.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { GstackError, plural } from '@gstack/core';
import type { Download } from 'playwright';
import { literal, pathInTest } from '../flow/recording.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { answerDialog, type DialogAnswer, describeDialog } from '../session/dialogs.ts';
import { downloadFile } from '../session/files.ts';
import { findTarget, whenUsable } from '../session/target.ts';
import { within } from '../time.ts';
import { findField } from './keyboard.ts';
import { clickOn } from './pointer.ts';
import { recordOn } from './recorded.ts';

const listCode = (texts: string[]) => `[${texts.map(literal).join(', ')}]`;

export async function select(call: Call): Promise<Answer> {
  const choices = call.args.slice(1);
  const target = await findField(call);
  const { document, id } = target;
  await recordOn(call, target, (found) => `await ${found}.selectOption(${listCode(choices)});`);
  const { labels } = await whenUsable(call, target, () => document.call('startSelect', id, choices));
  await call.tab.locatorOf(target).selectOption(choices, call.playwright);
  const after = await document.call('settledValue', id).catch(() => labels);
  if (after !== labels)
    throw failed(`The page did not keep the choice: ${target.title} reads ${JSON.stringify(after)}.`);
  return { message: `Chose ${JSON.stringify(labels)} in ${target.title}.` };
}

export async function upload(call: Call): Promise<Answer> {
  const paths = call.args.slice(1).map((file) => resolve(call.cwd, file));
  const missing = paths.find((path) => !statSync(path, { throwIfNoEntry: false }));
  if (missing) throw new GstackError('input', `There is no file ${missing}.`);
  const files = listCode(paths.map((path) => pathInTest(call.root, path)));
  const target = await findField(call);
  if (await target.document.call('isFileInput', target.id)) {
    await recordOn(call, target, (found) => `await ${found}.setInputFiles(${files});`);
    await call.tab.locatorOf(target).setInputFiles(paths, call.playwright);
  } else {
    await recordOn(
      call,
      target,
      (found) =>
        `await (await Promise.all([page.waitForEvent('filechooser'), ${found}.click()]))[0].setFiles(${files});`,
    );
    const asked = call.tab.page.waitForEvent('filechooser', call.playwright).catch(() => undefined);
    // Playwright has to have told the browser before the click arrives.
    await call.tab.page.title();
    await clickOn(call, target);
    const chooser = await asked;
    if (!chooser) throw failed(`${target.title} was clicked, and did not ask for a file.`);
    await chooser.setFiles(paths, call.playwright);
  }
  return { message: `Gave ${plural(paths.length, 'file')} to ${target.title}.` };
}

export async function download(call: Call): Promise<Answer> {
  const { session, args } = call;
  const target = await findTarget(call);
  await recordOn(
    call,
    target,
    (found) => `await Promise.all([page.waitForEvent('download'), ${found}.click()]);`,
  );
  const started = new Promise<Download>((resolve) => {
    session.onDownload = resolve;
  });
  call.signal.addEventListener('abort', () => {
    session.onDownload = undefined;
  });
  await clickOn(call, target);
  const file = await within(call.patience(10_000).ms, started);
  if (!file) throw failed(`${target.title} was clicked, and no download began.`);
  const path = args[1]
    ? resolve(call.cwd, args[1])
    : downloadFile(call.root, file.suggestedFilename(), session.saving);
  await file.saveAs(path);
  const { size } = statSync(path);
  return { message: `Saved ${path} (${plural(size, 'byte')}).`, data: { path, bytes: size } };
}

async function answer(call: Call, reply: DialogAnswer): Promise<Answer> {
  const { dialogs, setup } = call.session;
  const { open, closedAlert } = dialogs;
  const done = reply.accept ? 'accepted' : 'dismissed';
  dialogs.closedAlert = false;
  if (!open && closedAlert) return { message: 'The alert is closed already. Nothing else is waiting.' };
  const text = reply.text === undefined ? 'dialog.defaultValue()' : literal(reply.text);
  const code = `dialog.${reply.accept ? `accept(${text})` : 'dismiss()'}`;
  if (!open) {
    dialogs.prepared = reply;
    call.code.push(`page.once('dialog', (dialog) => ${code});`);
    return { message: `No dialog is open. If the next action opens one, it will be ${done}.` };
  }
  setup.recording?.addBeforeLastStep(`page.once('dialog', (dialog) => ${code});`);
  dialogs.open = undefined;
  await answerDialog(open, reply);
  return { message: `The ${describeDialog(open)} was ${done}.` };
}

export const dialogAccept = (call: Call) => answer(call, { accept: true, text: call.args[0] });
export const dialogDismiss = (call: Call) => answer(call, { accept: false });
