import { writeAtomic } from '@gstack/core';
import type { Box } from '../page/view.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { outputFile } from '../session/files.ts';
import { findTarget, isRef } from '../session/target.ts';
import { usageError } from '../table/parse.ts';
import { capture, LONGEST_SIDE, sizeOf } from './capture.ts';

const SIZES = {
  phone: { width: 375, height: 812 },
  tablet: { width: 768, height: 1024 },
  desktop: { width: 1280, height: 720 },
};

export async function screenshot(call: Call): Promise<Answer> {
  const [file] = call.args;
  if (file && isRef(file)) throw usageError(`For one element, use: screenshot -s ${file}`, 'screenshot');
  const path = outputFile(call, file, 'screenshot.png');
  const whole = await partWanted(call);
  const part = whole && {
    ...whole,
    width: Math.min(whole.width, LONGEST_SIDE),
    height: Math.min(whole.height, LONGEST_SIDE),
  };
  const png = await capture(call, part);
  writeAtomic(path, png);
  const { width, height } = sizeOf(png);
  const below = whole ? Math.round(whole.height - LONGEST_SIDE) : 0;
  const cut =
    whole && below > 0
      ? `Cut: ${below} more pixels below. For the next part: gstack browse screenshot --full --from ${Math.round(whole.y) + LONGEST_SIDE}`
      : undefined;
  return { message: `Saved ${path} (${width}x${height}).`, data: { path, width, height }, cut };
}

async function partWanted(call: Call): Promise<Box | undefined> {
  const { scope, full, from } = call.flags;
  if (!scope && !full && !from) return undefined;
  const target = scope ? await findTarget(call, scope) : undefined;
  await target?.document.call('scrollToElement', target.id);
  const page = await (await call.mainDocument()).call('extent');
  if (target) {
    const box = await call.tab.locatorOf(target).boundingBox(call.playwright);
    if (!box?.width || !box.height) throw failed(`${target.title} is not visible.`);
    return { ...box, x: box.x + page.x, y: box.y + page.y };
  }
  const y = Number(from ?? 0);
  if (y >= page.height) throw usageError(`The page is only ${page.height} pixels tall.`, 'screenshot');
  return { x: 0, y, width: page.width, height: page.height - y };
}

export async function responsive(call: Call): Promise<Answer> {
  const { page } = call.tab;
  const prefix = call.args[0]?.replace(/\.png$/, '');
  const shots = [];
  try {
    for (const [name, size] of Object.entries(SIZES)) {
      await page.setViewportSize(size);
      const document = await call.mainDocument();
      await document.call('nextPaint');
      const { width, windowWidth } = await document.call('extent');
      const path = outputFile(call, prefix && `${prefix}-${name}.png`, `${name}.png`);
      writeAtomic(path, await capture(call));
      shots.push({ name, ...size, path, sideways: Math.max(0, width - windowWidth) });
    }
  } finally {
    await page.setViewportSize(call.session.setup.carried.viewport);
  }
  const lines = shots.map(({ name, width, height, path, sideways }) => {
    return `${name} ${width}x${height}: ${path}${sideways ? ` (scrolls sideways by ${sideways} px)` : ''}`;
  });
  return { message: lines.join('\n'), data: shots };
}

export async function pdf(call: Call): Promise<Answer> {
  const path = outputFile(call, call.args[0], 'page.pdf');
  writeAtomic(path, await call.tab.page.pdf({ printBackground: true, preferCSSPageSize: true }));
  return { message: `Saved ${path}`, data: { path } };
}
