// Finds where a click would reach an element, and makes sure that it then does.
import { closest, contains, isDisabled, isVisible, parentOf } from './dom.ts';
import { identityOf } from './identity.ts';
import { elementOf } from './ids.ts';
import { nextFrame, runsScripts, tick } from './turns.ts';

export interface Point {
  x: number;
  y: number;
}

/** `obstacle` ends the sentence "The element ...". */
export type Aim = Point | { obstacle: string };

const POINTER_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'contextmenu',
];

export async function aim(id: number, purpose: 'click' | 'hover'): Promise<Aim> {
  const element = elementOf(id);
  if (purpose === 'click' && isDisabled(element)) return { obstacle: 'is disabled' };
  const faces = facesOf(element).filter(isVisible);
  if (faces.length === 0) return { obstacle: 'is not visible' };
  if (isMoving(element)) return { obstacle: 'is still moving' };

  let found = pointOn(faces);
  // A sticky header or footer covers one position and not another.
  for (const block of ['center', 'end', 'start'] as const) {
    if ('x' in found) break;
    faces[0]?.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    await nextFrame();
    await nextFrame();
    found = pointOn(faces);
  }
  return found;
}

/** Whether the element itself takes a click, without the help of its label. */
export async function isOnTop(id: number): Promise<boolean> {
  await aim(id, 'click');
  return 'x' in pointOn([elementOf(id)]);
}

/** A styled checkbox is hidden behind its label, and an icon may let clicks through to its button. */
function facesOf(element: Element): Element[] {
  const labels = element.matches('[type=checkbox], [type=radio], [type=file]')
    ? (element as HTMLInputElement).labels
    : [];
  const button =
    getComputedStyle(element).pointerEvents === 'none' && element.parentElement?.closest('button, a');
  return [element, ...(labels ?? []), ...(button ? [button] : [])];
}

function pointOn(faces: Element[]): Aim {
  let cover: Element | undefined;
  for (const box of faces.flatMap((face) => [...face.getClientRects()])) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    const point = { x: (left + right) / 2, y: (top + bottom) / 2 };
    const hit = elementAt(point);
    if (faces.some((face) => contains(face, hit)) && !isOtherControl(hit, faces)) return point;
    cover ??= hit;
  }
  return { obstacle: cover ? coveredBy(cover, faces) : 'is outside the window and cannot be scrolled to' };
}

// The link in "I accept the terms" is part of the label, and does not tick the box.
function isOtherControl(hit: Element | undefined, faces: Element[]): boolean {
  const control = closest(hit, (each) => faces.includes(each) || each.matches('a[href], button'));
  return faces.length > 1 && !faces.includes(control as Element);
}

function elementAt({ x, y }: Point): Element | undefined {
  let hit = document.elementsFromPoint(x, y)[0];
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementsFromPoint(x, y)[0];
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/** Names the whole banner, not the word in it that happens to be under the pointer. */
function coveredBy(hit: Element, faces: Element[]): string {
  const isAround = (outer?: Element) => !outer || faces.some((face) => contains(outer, face));
  if (isAround(hit)) return `takes no clicks: they reach ${identityOf(hit).label} instead`;
  const floats = (each: Element) => /fixed|absolute|sticky/.test(getComputedStyle(each).position);
  const cover = closest(hit, (each) => floats(each) || isAround(parentOf(each))) ?? hit;
  return `is covered by ${identityOf(cover).label}`;
}

function isMoving(element: Element): boolean {
  return document.getAnimations().some(({ effect, playState }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const endsSoon = Number(effect.getComputedTiming().endTime) <= 1500;
    const moves = effect
      .getKeyframes()
      .some((frame) => /transform|translate|scale|top|left|height|margin/.test(Object.keys(frame).join()));
    return endsSoon && moves && effect.target !== null && contains(effect.target, element);
  });
}

interface Guard {
  stop: AbortController;
  landed?: boolean;
  obstacle?: string;
}

let guard: Guard | undefined;

/** Aims, then stops the coming click if the page has moved something else under the pointer by then. */
export async function aimAndGuard(id: number): Promise<Aim> {
  guard?.stop.abort();
  guard = undefined;
  const found = await aim(id, 'click');
  if ('obstacle' in found || !runsScripts()) return found;
  const faces = facesOf(elementOf(id));
  const current: Guard = { stop: new AbortController() };
  guard = current;
  const inspect = (event: Event) => {
    if (!event.isTrusted) return;
    const path = event.composedPath() as Element[];
    current.landed ??= faces.some((face) => path.includes(face));
    if (current.landed) return;
    current.obstacle ??= coveredBy(path[0] as Element, faces);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of POINTER_EVENTS)
    addEventListener(type, inspect, { capture: true, signal: current.stop.signal });
  return found;
}

/** Why the guarded click did not reach its element; null when it did. */
export async function endGuard(): Promise<string | null> {
  guard?.stop.abort();
  await tick();
  return guard?.obstacle ?? null;
}
