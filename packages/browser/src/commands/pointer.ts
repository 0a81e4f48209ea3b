import { type Answer, type Call, failed } from '../session/call.ts';
import type { Located } from '../session/tab.ts';
import { askAhead, findIfThere, findTarget, type Target, whenUsable } from '../session/target.ts';
import { usageError } from '../table/parse.ts';
import { retry } from '../time.ts';
import { locatorCode, recordOn } from './recorded.ts';

const aimAt = ({ document, id }: Located) => document.call('aimAndGuard', id);

/** A real click, which reaches the element or fails. */
export async function clickOn(call: Call, target: Target, aim = aimAt): Promise<void> {
  const { document, id } = target;
  const button = call.flags.right ? 'right' : 'left';
  const clicks = call.flags.double ? 2 : 1;
  if (call.tab.ownerOf(document)) {
    // In a frame, the point depends on every frame around it. Playwright works that out.
    await whenUsable(call, target, () => document.call('aim', id, 'click'));
    return call.tab
      .locatorOf(target)
      .click({ ...call.playwright, button, clickCount: clicks, noWaitAfter: true });
  }
  await whenUsable(call, target, async () => {
    const point = await aim(target);
    if ('obstacle' in point) return point;
    // A failure means that the click has led to another document.
    const endGuard = () => document.call('endGuard').catch(() => null);
    if (call.signal.aborted) return endGuard().then(() => ({}));
    const mouse = (event: object) => document.send('Input.dispatchMouseEvent', { ...point, ...event });
    // Sent together: alone, the move would wait for the next frame.
    const events = [mouse({ type: 'mouseMoved' })];
    for (let clickCount = 1; clickCount <= clicks; clickCount++) {
      events.push(
        mouse({ type: 'mousePressed', button, buttons: button === 'left' ? 1 : 2, clickCount, force: 0.5 }),
      );
      events.push(mouse({ type: 'mouseReleased', button, clickCount }));
    }
    // A click may close its own tab.
    await Promise.all(events).catch((error) =>
      call.session.chrome.isRunning && /tab has closed/.test(error.message) ? [] : Promise.reject(error),
    );
    const ending = endGuard();
    const obstacle = call.tab.watch.isNavigating ? null : await ending;
    call.hasDrained = !call.tab.watch.isNavigating;
    return obstacle ? { obstacle } : {};
  });
}

export async function click(call: Call): Promise<Answer> {
  const finding = findTarget(call);
  const aim = askAhead(call, aimAt);
  const target = await finding;
  const { double, right } = call.flags;
  await recordOn(
    call,
    target,
    (found) => `await ${found}.${double ? 'dblclick' : 'click'}(${right ? "{ button: 'right' }" : ''});`,
  );
  await clickOn(call, target, aim);
  return { message: `Clicked ${target.title}.` };
}

export async function check(call: Call): Promise<Answer> {
  const target = await findTarget(call);
  const wanted = !call.flags.off;
  const word = wanted ? 'checked' : 'unchecked';
  const before = await target.document.call('isChecked', target.id);
  if (before === null) throw failed(`${target.title} is not a checkbox, radio button or switch.`);
  // Playwright cannot click a box that is hidden behind its label.
  const isPlain = !call.session.setup.recording || (await target.document.call('isOnTop', target.id));
  await recordOn(call, target, (found) =>
    isPlain
      ? `await ${found}.setChecked(${wanted});`
      : `if ((await ${found}.isChecked()) !== ${wanted}) await ${found}.dispatchEvent('click');`,
  );
  if (before === wanted) return { message: `${target.title} is ${word} already.` };
  await clickOn(call, target);
  // A box may leave the page when ticked, as a finished task does.
  const stateNow = async () => {
    const now = await findIfThere(call, call.session.refOf(target.document, target.id));
    return now ? now.document.call('isChecked', now.id) : wanted;
  };
  const after = await retry(
    call.patience(),
    () => stateNow().catch(() => wanted),
    (state) => state === wanted,
  );
  if (after !== wanted)
    throw failed(`${target.title} was clicked, but the page did not let it become ${word}.`);
  return { message: `${target.title} is now ${word}.` };
}

export async function hover(call: Call): Promise<Answer> {
  const target = await findTarget(call);
  await recordOn(call, target, (found) => `await ${found}.hover();`);
  await whenUsable(call, target, () => target.document.call('aim', target.id, 'hover'));
  await call.tab.locatorOf(target).hover(call.playwright);
  return { message: `The pointer is on ${target.title}.` };
}

export async function drag(call: Call): Promise<Answer> {
  const source = await findTarget(call);
  const onto = await findTarget(call, call.args[1]);
  const ontoCode = call.session.setup.recording && (await locatorCode(call, onto));
  // Libraries that follow the pointer ignore a drag made in one jump.
  await recordOn(call, source, (found) => `await ${found}.dragTo(${ontoCode}, { steps: 8 });`);
  await whenUsable(call, source, () => source.document.call('aim', source.id, 'hover'));
  await call.tab.locatorOf(source).dragTo(call.tab.locatorOf(onto), { ...call.playwright, steps: 8 });
  return { message: `Dragged ${source.title} onto ${onto.title}.` };
}

export async function scroll(call: Call): Promise<Answer> {
  const words = call.args.length > 0 ? call.args : ['down'];
  const direction = (['up', 'down', 'top', 'bottom'] as const).find((each) => each === words.at(-1));
  if (words.length === 2 && !direction)
    throw usageError(`"${words[1]}" is not up, down, top or bottom.`, 'scroll');
  const target = words.length === 2 || !direction ? await findTarget(call) : undefined;
  const document = target?.document ?? (await call.document());
  let message = '';
  if (direction) {
    const { at, end, moved } = await document.call('scroll', direction, target?.id);
    if (target) await recordOn(call, target, (found) => `await ${found}.hover();`);
    call.code.push(`await page.mouse.wheel(0, ${moved});`);
    message = `Scrolled to ${at} of ${end} px.`;
  } else if (target) {
    await recordOn(call, target, (found) => `await ${found}.scrollIntoViewIfNeeded();`);
    if (!(await document.call('states', target.id)).visible) throw failed(`${target.title} is not visible.`);
    await document.call('scrollToElement', target.id);
    message = `Scrolled to ${target.title}.`;
  }
  // Scroll handlers and observers run with the next frame.
  await document.call('nextPaint');
  return { message };
}
