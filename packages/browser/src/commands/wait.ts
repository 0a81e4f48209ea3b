import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '@gstack/core';
import { literal } from '../flow/recording.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { findIfThere, findTarget, isRef } from '../session/target.ts';
import { readTime, usageError } from '../table/parse.ts';
import { retry } from '../time.ts';
import { recordOn, rootCode } from './recorded.ts';

const USUAL_MS = 10_000;
const QUIET_MS = 500;

export async function wait(call: Call): Promise<Answer> {
  const [word] = call.args;
  const { text, url, gone } = call.flags;
  const wanted = [word, text, url].filter((each) => each !== undefined);
  if (wanted.length > 1) throw usageError('Wait for one thing at a time.', 'wait');
  const pause = readTime(word ?? '');
  if (gone && (pause !== undefined || !(word ?? text)))
    throw usageError('--gone goes with a target or --text.', 'wait');
  if (pause !== undefined) {
    call.code.push(`await page.waitForTimeout(${pause});`);
    await sleep(pause, undefined, { signal: call.signal });
    return { message: `Waited ${formatDuration(pause)}.` };
  }

  const limits = call.patience(USUAL_MS);
  const { what, holds } = await conditionOf(call);
  if (!(await retry(limits, holds)))
    throw failed(`Waited ${formatDuration(limits.ms)} in vain until ${what}.`);
  return { message: `Now ${what}.` };
}

async function conditionOf(call: Call): Promise<{ what: string; holds(): boolean | Promise<boolean> }> {
  const { tab, flags } = call;
  const [word] = call.args;
  const isWanted = !flags.gone;
  const state = isWanted ? 'visible' : 'gone';
  if (flags.url !== undefined) {
    const part = flags.url;
    call.code.push(`await expect(page).toHaveURL((url) => url.href.includes(${literal(part)}));`);
    return {
      what: `the URL holds ${part}`,
      holds: () => tab.watch.url.includes(part) && !tab.watch.isNavigating,
    };
  }
  if (word !== undefined && isRef(word)) {
    const target = isWanted ? await findTarget(call) : await findIfThere(call, word);
    if (target)
      await recordOn(
        call,
        target,
        (found) => `await expect(${found}).${isWanted ? 'toBeVisible' : 'toBeHidden'}();`,
      );
    const isVisible = async () => {
      const now = await findIfThere(call, word);
      return now ? (await now.document.call('states', now.id)).visible : false;
    };
    return { what: `${word} is ${state}`, holds: async () => (await isVisible()) === isWanted };
  }
  if (word !== undefined || flags.text !== undefined) {
    const document = await call.document();
    const root = tab.rootOf(document);
    const visible = (word === undefined ? root.getByText(flags.text ?? '') : root.locator(word)).filter({
      visible: true,
    });
    if (call.session.setup.recording) {
      const found =
        word === undefined ? `getByText(${literal(flags.text ?? '')})` : `locator(${literal(word)})`;
      const code = `${await rootCode(call, document)}.${found}.filter({ visible: true })`;
      call.code.push(`await expect(${code})${isWanted ? '.not' : ''}.toHaveCount(0);`);
    }
    return {
      what: `${word ?? `the text ${literal(flags.text ?? '')}`} is ${state}`,
      holds: async () => (await visible.count()) > 0 === isWanted,
    };
  }
  call.code.push("await page.waitForLoadState('networkidle');");
  let busyAt = performance.now();
  const isQuiet = () => {
    if (tab.watch.isNavigating || tab.watch.activity.openSince(0).length > 0) busyAt = performance.now();
    return performance.now() - Math.max(busyAt, tab.watch.activity.lastRequestAt) >= QUIET_MS;
  };
  return { what: 'the network is quiet', holds: isQuiet };
}
