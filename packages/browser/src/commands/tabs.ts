import { type Answer, type Call, failed } from '../session/call.ts';
import type { Tab } from '../session/tab.ts';
import { findTarget } from '../session/target.ts';
import { usageError } from '../table/parse.ts';
import { LONGEST_SIDE } from './capture.ts';
import { urlFor, visit } from './navigate.ts';

function numbered({ session }: Call, word: string): Tab {
  const found = session.tabs.find((each) => String(each.number) === word);
  if (!found) throw failed(`There is no tab ${word}.`, 'gstack browse tabs');
  return found;
}

/** The recorded test keeps its tabs in the order in which they opened. */
function recordSwitch(call: Call, { number }: Tab): void {
  const known = call.session.setup.recording?.tabs;
  if (!known) return;
  if (!known.includes(number)) known.push(number);
  const at = known.indexOf(number);
  call.code.push(
    `await expect.poll(() => context.pages().length).toBeGreaterThan(${at});`,
    `page = context.pages()[${at}];`,
  );
}

export async function tabs({ session }: Call): Promise<Answer> {
  const data = await Promise.all(
    session.tabs.map(async (each) => {
      // The browser knows the title even when the page is stuck.
      const { targetInfo } = await each.watch.send('Target.getTargetInfo');
      return {
        number: each.number,
        current: each === session.tab,
        url: each.watch.url,
        title: targetInfo.title,
      };
    }),
  );
  const lines = data.map(
    (each) => `${each.current ? '*' : ' '} ${each.number} ${each.url} ${JSON.stringify(each.title)}`,
  );
  return { content: lines.join('\n'), data };
}

export async function tab(call: Call): Promise<Answer> {
  const chosen = numbered(call, call.args[0] ?? '');
  call.session.switchTo(chosen);
  recordSwitch(call, chosen);
  await chosen.page.bringToFront();
  chosen.takeMove();
  return { message: `On tab ${chosen.number}: ${chosen.watch.url}` };
}

export async function newtab(call: Call): Promise<Answer> {
  const url = call.args[0] && urlFor(call, call.args[0]);
  const opened = await call.session.newTab();
  call.session.switchTo(opened);
  call.session.setup.recording?.tabs.push(opened.number);
  call.code.push('page = await context.newPage();');
  const { message = '', data = {} } = url ? await visit(call, url) : {};
  return {
    message: `On tab ${opened.number}. ${message}`.trim(),
    data: { tab: opened.number, ...(data as object) },
  };
}

export async function closetab(call: Call): Promise<Answer> {
  const { session } = call;
  const closing = call.args[0] ? numbered(call, call.args[0]) : call.tab;
  const isCurrent = closing === call.tab;
  if (isCurrent)
    session.switchTo(session.tabs.findLast((each) => each !== closing) ?? (await session.newTab()));
  await closing.page.close();
  const known = session.setup.recording?.tabs ?? [];
  if (known.includes(closing.number)) {
    call.code.push(`await context.pages()[${known.indexOf(closing.number)}].close();`);
    known.splice(known.indexOf(closing.number), 1);
    if (isCurrent && known.includes(call.tab.number)) recordSwitch(call, call.tab);
  }
  return { message: `Closed tab ${closing.number}. On tab ${call.tab.number}: ${call.tab.watch.url}` };
}

export async function frame(call: Call): Promise<Answer> {
  const { tab: current } = call;
  if (call.args[0] === 'main') {
    current.frame = undefined;
    return { message: 'In the main frame.' };
  }
  const target = await findTarget(call);
  const id = await current.enter(target);
  if (!id) throw failed(`${target.title} is not a frame.`);
  current.frame = { id, loads: current.watch.loads };
  return { message: `In ${target.title}.` };
}

export async function viewport(call: Call): Promise<Answer> {
  const { session, args } = call;
  const { carried } = session.setup;
  if (args[0] !== undefined) {
    const [width = 0, height = 0] = /^(\d+)[x×](\d+)$/i.exec(args[0])?.slice(1).map(Number) ?? [];
    if (Math.min(width, height) < 100 || Math.max(width, height) > LONGEST_SIDE) {
      throw usageError(
        `A size is WIDTHxHEIGHT, each from 100 to ${LONGEST_SIDE}, not "${args[0]}".`,
        'viewport',
      );
    }
    carried.viewport = { width, height };
    call.code.push(`await page.setViewportSize({ width: ${width}, height: ${height} });`);
    await Promise.all(session.tabs.map((each) => each.dress(carried)));
    await (await call.mainDocument()).call('nextPaint');
  }
  return { message: `${carried.viewport.width}x${carried.viewport.height}`, data: carried.viewport };
}
