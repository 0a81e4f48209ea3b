import { writeAtomic } from '@gstack/core';
import type { PageDocument } from '../chrome/document.ts';
import type { Answer, Call } from '../session/call.ts';
import { outputFile } from '../session/files.ts';
import type { Located } from '../session/tab.ts';
import { findTarget } from '../session/target.ts';
import { within } from '../time.ts';
import { capture } from './capture.ts';
import { changedLines } from './changes.ts';

const FRAME_MS = 5000;
const KINDS_KEPT = 4;

interface Row {
  depth: number;
  text: string;
  element?: Located;
}

export async function snapshot(call: Call): Promise<Answer> {
  const { flags, tab, session } = call;
  const path = flags.annotate || flags.output ? outputFile(call, flags.output, 'snapshot.png') : undefined;
  const scope = flags.scope ? await findTarget(call, flags.scope) : undefined;
  const all = await rowsOf(call, scope?.document ?? (await call.document()), scope?.id);
  const rows = flags.depth ? all.filter((row) => row.depth < Number(flags.depth)) : all;
  const lines = rows.map(({ depth, text, element }) => {
    return `${'  '.repeat(depth)}${element ? `${session.refOf(element.document, element.id)} ` : ''}${text}`;
  });

  const kind = JSON.stringify([
    tab.frameId,
    flags.interactive,
    flags.compact,
    flags.clickable,
    flags.depth,
    flags.scope,
  ]);
  const previous = tab.snapshots.get(kind);
  tab.snapshots.delete(kind);
  tab.snapshots.set(kind, lines);
  for (const old of [...tab.snapshots.keys()].slice(0, -KINDS_KEPT)) tab.snapshots.delete(old);

  if (flags.diff && !previous)
    call.notes.push('There is no earlier snapshot with these options, so this is all of it.');
  if (path) await annotate(call, rows, path);
  const cut =
    rows.length < all.length
      ? `Cut: ${all.length - rows.length} deeper lines. Raise -d to see them.`
      : undefined;
  const isDifference = flags.diff && previous;
  const shown = isDifference ? changedLines(previous, lines) : lines;
  if (shown.length > 0) return { content: shown.join('\n'), cut, data: path && { path } };
  if (isDifference) return { message: 'Nothing has changed.' };
  return {
    message:
      tab.watch.url === 'about:blank' ? 'No page is open. Use: gstack browse goto URL' : 'Nothing to list.',
    cut,
  };
}

async function rowsOf(call: Call, document: PageDocument, scope?: number): Promise<Row[]> {
  const [interactive, compact, clickable] = [
    call.flags.interactive,
    call.flags.compact,
    call.flags.clickable,
  ].map(Boolean);
  if (clickable) await document.findListeners();
  const lines = await document.call('snapshot', { scope, interactive, compact, clickable });
  const rows = lines.map(
    ([depth, id, text]): Row => ({ depth, text, element: id ? { document, id } : undefined }),
  );
  const frames = rows.filter((row) => row.text.startsWith('[iframe]'));
  const inside = new Map(
    await Promise.all(frames.map(async (row) => [row, await frameRows(call, row)] as const)),
  );
  return frames.length === 0 ? rows : rows.flatMap((row) => [row, ...(inside.get(row) ?? [])]);
}

/** One frame that is stuck or still loading does not fail the whole snapshot. */
async function frameRows(call: Call, { element, depth }: Row): Promise<Row[]> {
  const read = async () => {
    const frameId = element && (await call.tab.enter(element));
    return frameId ? rowsOf(call, await call.document(frameId)) : undefined;
  };
  const rows = await within(
    Math.min(FRAME_MS, call.remainingMs),
    read().catch(() => undefined),
  );
  return (rows ?? [{ depth: 0, text: '(this frame has not loaded, or does not respond)' }]).map((row) => ({
    ...row,
    depth: row.depth + depth + 1,
  }));
}

async function annotate(call: Call, rows: Row[], path: string): Promise<void> {
  const { tab, session } = call;
  const elements = rows.flatMap((row) => row.element ?? []);
  const marks = [];
  for (const document of new Set(elements.map((element) => element.document))) {
    const ids = elements.filter((element) => element.document === document).map((element) => element.id);
    const owner = tab.ownerOf(document);
    const frame = owner ? await tab.locatorOf(owner).boundingBox(call.playwright) : { x: 0, y: 0 };
    for (const { id, x, y, ...size } of frame ? await document.call('boxesInView', ids) : []) {
      marks.push({
        ...size,
        x: x + (frame?.x ?? 0),
        y: y + (frame?.y ?? 0),
        ref: session.refOf(document, id).slice(1),
      });
    }
  }
  const png = await (await call.mainDocument()).call(
    'annotate',
    (await capture(call)).toString('base64'),
    marks,
  );
  writeAtomic(path, Buffer.from(png, 'base64'));
  call.notes.push(`Saved ${path}`);
}

export async function more({ session }: Call): Promise<Answer> {
  const content = session.unread;
  session.unread = '';
  return content ? { content } : { message: 'There is no more.' };
}
