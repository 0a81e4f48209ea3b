import { closest } from './dom.ts';
import { elementOf, liveElement } from './ids.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Where the window is on the page, and how large the page is. */
export function extent() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    x: scrollX,
    y: scrollY,
    width: scrollWidth,
    height: Math.max(scrollHeight, innerHeight),
    windowWidth: innerWidth,
  };
}

export function boxesInView(ids: number[]): (Box & { id: number })[] {
  return ids.flatMap((id) => {
    const box = liveElement(id)?.getBoundingClientRect();
    if (!box?.width || box.bottom < 0 || box.top > innerHeight || box.right < 0 || box.left > innerWidth)
      return [];
    return { id, x: box.x, y: box.y, width: box.width, height: box.height };
  });
}

export function scrollToElement(id: number): void {
  elementOf(id).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
}

export type Direction = 'up' | 'down' | 'top' | 'bottom';

/** Scrolls the pane around an element, or else what a wheel in the middle of the window would move. */
export function scroll(direction: Direction, id?: number): { at: number; end: number; moved: number } {
  const start = id ? elementOf(id) : document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const scrolls = (each: Element) =>
    each.scrollHeight > each.clientHeight && /auto|scroll/.test(getComputedStyle(each).overflowY);
  const page = document.scrollingElement ?? document.documentElement;
  const pageScrolls = !id && page.scrollHeight > page.clientHeight;
  const pane = (pageScrolls ? page : closest(start ?? undefined, scrolls)) ?? page;
  const step = pane.clientHeight * 0.9;
  const top = { up: -step, down: step, top: -pane.scrollHeight, bottom: pane.scrollHeight }[direction];
  const from = pane.scrollTop;
  pane.scrollBy({ top, behavior: 'instant' });
  return {
    at: Math.round(pane.scrollTop),
    end: pane.scrollHeight - pane.clientHeight,
    moved: Math.round(pane.scrollTop - from),
  };
}

/** Draws refs on a screenshot, on a canvas that is no part of the page. Both images are base64 PNG. */
export async function annotate(png: string, marks: (Box & { ref: string })[]): Promise<string> {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (char) => char.charCodeAt(0))]));
  const canvas = new OffscreenCanvas(image.width, image.height);
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.drawImage(image, 0, 0);
  pen.font = 'bold 11px sans-serif';
  pen.strokeStyle = '#d6004c';
  for (const { x, y, width, height } of marks) pen.strokeRect(x, y, width, height);
  for (const { x, y, ref } of marks) {
    const top = Math.max(0, y - 9);
    pen.fillStyle = '#d6004c';
    pen.fillRect(x, top, pen.measureText(ref).width + 4, 12);
    pen.fillStyle = '#fff';
    pen.fillText(ref, x + 2, top + 10);
  }
  const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
