import type { Observation } from '../types.ts';

export function findSidewaysScroll(): Observation[] {
  const { all, isShown, selectorOf, kindOf } = window.gstackDom;
  const { documentElement: root, body } = document;
  const excess = root.scrollWidth - root.clientWidth;
  const clips = (element: Element) => getComputedStyle(element).overflowX !== 'visible';
  if (excess <= 2 || [root, body].some((each) => /hidden|clip/.test(getComputedStyle(each).overflowX)))
    return [];

  const isClipped = ({ parentElement: parent }: Element): boolean =>
    parent !== null && parent !== body && (clips(parent) || isClipped(parent));
  const sticksOut = (element: Element) =>
    element.getBoundingClientRect().right + scrollX > root.clientWidth + 2;
  const spills = (element: Element) => element.scrollWidth > element.clientWidth + 2 && !clips(element);
  const elements = all('body *');
  const culprit =
    elements.find((each) => sticksOut(each) && isShown(each) && !isClipped(each)) ??
    elements.findLast((each) => spills(each) && !isClipped(each)) ??
    body;
  return [
    {
      rule: 'sideways-scroll',
      severity: 'medium',
      message: `The page scrolls sideways by ${excess} px at a width of ${innerWidth} px.`,
      key: kindOf(culprit),
      selector: selectorOf(culprit),
    },
  ];
}

/** Text that a box cuts through. Text wholly outside its box is a closed menu or another slide. */
export function findClippedText(): Observation[] {
  const { textNodes, isShown, selectorOf, kindOf } = window.gstackDom;
  type Clip = { box: HTMLElement; x: boolean; y: boolean } | undefined;
  const clips = new Map<Element, Clip>();

  function clipOf(box: HTMLElement | null): Clip {
    if (!box || box === document.body) return undefined;
    if (!clips.has(box)) clips.set(box, ownClip(box));
    return clips.get(box);
  }

  function ownClip(box: HTMLElement): Clip {
    const style = getComputedStyle(box);
    const isFloating = /absolute|fixed/.test(style.position) || style.transform !== 'none';
    if (style.overflow === 'visible') return isFloating ? undefined : clipOf(box.parentElement);
    const isMeant =
      style.textOverflow === 'ellipsis' ||
      style.webkitLineClamp !== 'none' ||
      style.maskImage !== 'none' ||
      style.clipPath !== 'none' ||
      style.clip !== 'auto';
    const x = /hidden|clip/.test(style.overflowX) && box.scrollWidth > box.clientWidth + 2;
    const y = /hidden|clip/.test(style.overflowY) && box.scrollHeight > box.clientHeight + 2;
    return !isMeant && (x || y) && isShown(box) ? { box, x, y } : undefined;
  }

  const found = new Map<Element, Observation>();
  const range = document.createRange();
  for (const node of textNodes()) {
    const clip = clipOf(node.parentElement);
    if (!clip || found.has(clip.box) || !node.parentElement || !isShown(node.parentElement)) continue;
    range.selectNodeContents(node);
    const [text, box] = [range.getBoundingClientRect(), clip.box.getBoundingClientRect()];
    // A line's box is taller than its letters.
    const slack = Number.parseFloat(getComputedStyle(node.parentElement).fontSize) / 2;
    const cutAcross = clip.x && text.left < box.right && text.right > box.right + slack;
    const cutBelow = clip.y && text.top < box.bottom && text.bottom > box.bottom + slack;
    if (!cutAcross && !cutBelow) continue;
    const words = node.data.trim().replace(/\s+/g, ' ').slice(0, 50);
    found.set(clip.box, {
      rule: 'clipped-text',
      severity: 'medium',
      message: `Text is cut off at a width of ${innerWidth} px: "${words}"`,
      key: kindOf(clip.box),
      selector: selectorOf(clip.box),
    });
  }
  return [...found.values()];
}

export function findCoveredControls(): Observation[] {
  const { all, aim, isShown, selectorOf, kindOf, nameOf } = window.gstackDom;
  const CONTROLS = 'button, input, select, textarea, [role=button]';
  if (all('dialog:modal, [aria-modal=true], [role=dialog], [role=alertdialog]').some(isShown)) return [];

  const layerOf = (element: Element | null): Element | undefined =>
    !element
      ? undefined
      : getComputedStyle(element).position === 'fixed'
        ? element
        : layerOf(element.parentElement);
  const hasWayOut = (layer: Element) => [...layer.querySelectorAll(`${CONTROLS}, a[href]`)].some(isShown);
  // A banner or a dialog that can be closed, or its backdrop, covers things on purpose.
  const isMeant = (cover: Element) => {
    const layer = layerOf(cover);
    if (!layer) return cover.closest(`a[href], label, ${CONTROLS}`) !== null;
    const floats = (each: Element | null) => each !== null && layerOf(each) === each && hasWayOut(each);
    const hasDialog = floats(layer.nextElementSibling) || floats(layer.previousElementSibling);
    return hasWayOut(layer) || (hasDialog && !isInvisible(cover));
  };
  const isInvisible = (cover: Element) => {
    const { backgroundColor, backgroundImage, opacity } = getComputedStyle(cover);
    const isBare = /^rgba.*, 0\)$/.test(backgroundColor) && backgroundImage === 'none';
    return opacity === '0' || (isBare && cover.matches('div, span') && cover.innerHTML.trim() === '');
  };
  const isOffered = (control: Element) =>
    !control.closest(
      ':disabled, [inert], [aria-hidden=true], [aria-disabled=true], [tabindex="-1"]:is(a, button, input)',
    ) && isShown(control);

  const controls = [
    ...all(CONTROLS).filter(isOffered).slice(0, 80),
    ...all('a[href]').filter(isOffered).slice(0, 40),
  ];
  const found = controls.flatMap((control): Observation[] => {
    const { point, cover } = aim(control);
    const name = `"${nameOf(control) || kindOf(control)}"`;
    const selector = point ? '' : selectorOf(control);
    const ignoresPointer = (each: Element | null) => each && getComputedStyle(each).pointerEvents === 'none';
    if (
      control.matches('button:not([class*=disabled])') &&
      ignoresPointer(control) &&
      !ignoresPointer(control.parentElement)
    ) {
      const message = `${name} takes no clicks: it has pointer-events: none.`;
      return [{ rule: 'covered-control', severity: 'medium', message, key: kindOf(control), selector }];
    }
    // A checkbox is often hidden under a drawing of itself.
    if (!cover || isMeant(cover) || control.matches('[type=checkbox], [type=radio], [type=file]')) return [];
    const isSure = isInvisible(cover) && control.matches('button, [type=submit]');
    return [
      {
        rule: 'covered-control',
        severity: isSure ? 'high' : 'medium',
        message: `${name} cannot be clicked at a width of ${innerWidth} px: ${kindOf(cover)} covers it.`,
        key: `${kindOf(cover)} ${isSure}`,
        selector,
      },
    ];
  });
  scrollTo({ top: 0, left: 0, behavior: 'instant' });
  return found;
}
