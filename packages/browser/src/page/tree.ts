import { childrenOf, shorten, squash } from './dom.ts';
import { idOf } from './ids.ts';
import { Namer } from './names.ts';
import { INTERACTIVE, isLabelled, NAMED_BY_CONTENT, roleOf } from './roles.ts';

export interface TreeNode {
  depth: number;
  /** Absent for plain text. */
  element?: Element;
  id: number;
  role: string;
  name: string;
}

export interface TreeOptions {
  interactive?: boolean;
  compact?: boolean;
  /** Also list what can be clicked but has no role. These elements are known to listen for clicks. */
  clickable?: Set<Element>;
}

const LEAVES = /^(input|textarea|select|iframe|frame|img|noscript|video|audio|object)$/;
const CONTAINERS = /^(row|cell|gridcell)$/;
const ALWAYS_KEPT = /^(iframe|dialog|alertdialog|alert|status|row)$/;
const CONTROLS = 'a[href], button, input, select, textarea';

/** The accessibility tree under `root`, flat and in reading order. */
export function buildTree(root: Element, options: TreeOptions): TreeNode[] {
  const walk = new Walk(options);
  walk.visit(root, { depth: 0, named: false, inControl: false });
  walk.endText(0);
  return walk.nodes;
}

interface Place {
  depth: number;
  /** An ancestor's name already holds this text. */
  named: boolean;
  inControl: boolean;
}

class Walk {
  readonly nodes: TreeNode[] = [];
  private readonly namer = new Namer();
  private text = '';

  constructor(private readonly options: TreeOptions) {}

  visit(element: Element, place: Place): void {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || element.getAttribute('aria-hidden') === 'true') return;
    if (element.hasAttribute('inert') || element.getAttribute('hidden') === 'until-found') return;
    const shown = style.visibility === 'visible';
    let role = shown ? roleOf(element) : '';
    if (shown && !place.inControl && !INTERACTIVE.has(role) && this.isClickable(element, style))
      role = 'clickable';

    const breaksText = display !== 'inline' || element.localName === 'br';
    if (breaksText && display !== 'contents') this.endText(place.depth);
    const inner = role
      ? this.add(element, role, place)
      : namesControl(element)
        ? { ...place, named: true }
        : place;
    if (!LEAVES.test(element.localName)) {
      for (const child of childrenOf(element)) {
        if (child.nodeType === Node.ELEMENT_NODE) this.visit(child as Element, inner);
        else if (shown && !inner.named && !this.options.interactive && child instanceof Text)
          this.text += child.data;
      }
    }
    if (inner !== place || (breaksText && display !== 'contents')) this.endText(inner.depth);
  }

  endText(depth: number): void {
    const name = this.text && squash(this.text);
    this.text = '';
    if (name) this.nodes.push({ depth, id: 0, role: 'text', name });
  }

  private add(element: Element, role: string, place: Place): Place {
    const isControl = INTERACTIVE.has(role) || role === 'clickable';
    if (this.options.interactive && !isControl && role !== 'iframe') return place;
    const name = this.nameFor(element, role);
    if (this.options.compact && !name && !isControl && !ALWAYS_KEPT.test(role)) return place;
    this.endText(place.depth);
    this.nodes.push({ depth: place.depth, element, id: idOf(element), role, name });
    return {
      depth: place.depth + 1,
      named: place.named || (!this.options.interactive && showsItsText(element, role, name)),
      inControl: place.inControl || isControl,
    };
  }

  private nameFor(element: Element, role: string): string {
    if (role === 'clickable') return shorten(this.namer.nameOf(element, 'button'), 80);
    // A row's name would repeat all that is listed under it.
    return this.namer.nameOf(element, CONTAINERS.test(role) ? '' : role);
  }

  private isClickable(element: Element, style: CSSStyleDeclaration): boolean {
    const { clickable } = this.options;
    if (!clickable || element.matches('html, body, iframe, frame') || namesControl(element)) return false;
    // The label of a hidden checkbox is the only way to it.
    if ((element as HTMLLabelElement).control) return true;
    if (style.cursor === 'pointer' || element.hasAttribute('onclick')) return true;
    // A listener around other controls is there to serve them.
    const listens = clickable.has(element) || Number(element.getAttribute('tabindex') ?? -1) >= 0;
    return listens && !element.querySelector(CONTROLS);
  }
}

/** A label whose text is on its control's line. */
function namesControl(element: Element): boolean {
  const control = element.localName === 'label' && (element as HTMLLabelElement).control;
  return Boolean(control && !isLabelled(control) && control.checkVisibility());
}

function showsItsText(element: Element, role: string, name: string): boolean {
  if (role === 'textbox') return true;
  if (role === 'clickable') return !name.endsWith('…');
  return NAMED_BY_CONTENT.has(role) && !CONTAINERS.test(role) && !isLabelled(element);
}
