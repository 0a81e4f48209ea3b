import { resolve } from 'node:path';
import { GstackError, plural, writeAtomic } from '@gstack/core';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import type { Answer, Call } from '../session/call.ts';
import { outputFile, readInput } from '../session/files.ts';
import { capture } from './capture.ts';
import { changedLines } from './changes.ts';
import { open, urlFor } from './navigate.ts';

interface Side {
  image: PNG;
  lines?: string[];
}

export async function diff(call: Call): Promise<Answer> {
  const before = await sideOf(call, call.args[0]);
  const after = await sideOf(call, call.args[1]);
  const width = Math.max(before.image.width, after.image.width);
  const height = Math.max(before.image.height, after.image.height);
  const [first, second] = [padded(before.image, width, height), padded(after.image, width, height)];
  const marked = new PNG({ width, height });
  const pixels = pixelmatch(first.data, second.data, marked.data, width, height, { threshold: 0.05 });
  const path = pixels > 0 ? outputFile(call, undefined, 'diff.png') : undefined;
  if (path) writeAtomic(path, PNG.sync.write(marked));

  const lines = before.lines && after.lines && changedLines(before.lines, after.lines);
  const sizes = [before, after].map(({ image }) => `${image.width}x${image.height}`);
  const share = ((100 * pixels) / (width * height)).toFixed(2);
  const message = [
    ...(lines ? [`Text: ${lines.length > 0 ? `${plural(lines.length, 'line')} changed` : 'the same'}.`] : []),
    ...(sizes[0] === sizes[1] ? [] : [`Size: ${sizes.join(' against ')}.`]),
    path ? `Pixels: ${pixels} differ (${share}%), marked in ${path}` : 'Pixels: the same.',
  ];
  return {
    message: message.join('\n'),
    content: lines?.join('\n') || undefined,
    data: { pixels, lines: lines?.length, path },
  };
}

/** A PNG file, a URL, or the current page. A URL opens in a tab of its own, so the current one keeps its state. */
async function sideOf(call: Call, word: string | undefined): Promise<Side> {
  if (word === undefined) return currentPage(call);
  if (/\.png$/i.test(word) && !word.includes('://')) return { image: readPng(resolve(call.cwd, word)) };
  const { session, tab } = call;
  const url = urlFor(call, word);
  const scratch = await session.newTab();
  session.switchTo(scratch);
  const switchBack = () => session.switchTo(tab);
  call.signal.addEventListener('abort', switchBack);
  try {
    const status = await open(call, url);
    if (status && status >= 400) call.notes.push(`${url} answered ${status}.`);
    return await currentPage(call);
  } finally {
    if (!call.signal.aborted) switchBack();
    await scratch.page.close();
  }
}

async function currentPage(call: Call): Promise<Side> {
  const text = await (await call.mainDocument()).call('text');
  return { lines: text.split('\n'), image: PNG.sync.read(await capture(call)) };
}

function readPng(path: string): PNG {
  const bytes = readInput(path);
  try {
    return PNG.sync.read(bytes);
  } catch (cause) {
    throw new GstackError('input', `${path} is not a PNG image.`, { cause });
  }
}

function padded(image: PNG, width: number, height: number): PNG {
  const larger = new PNG({ width, height });
  PNG.bitblt(image, larger, 0, 0, image.width, image.height, 0, 0);
  return larger;
}
