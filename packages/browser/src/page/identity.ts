import { isVisible, shorten, shownText, squash } from './dom.ts';
import { idOf, liveElement } from './ids.ts';
import { Namer } from './names.ts';
import { isPassword } from './passwords.ts';
import { findAgain } from './refind.ts';
import { roleOf } from './roles.ts';

export interface Identity {
  id: number;
  role: string;
  name: string;
  /** `[button] "Save"`, or `<div#banner> "We use cookies"` for an element with no role. */
  label: string;
  isPassword: boolean;
}

export function identityOf(element: Element): Identity {
  const role = roleOf(element);
  const name = new Namer().nameOf(element, role);
  const id = element.getAttribute('id');
  const hint = id ? `#${id}` : element.classList[0] ? `.${element.classList[0]}` : '';
  const kind = role ? `[${role}]` : `<${shorten(element.localName + hint, 40).replace(/[^\w#.…-]/g, '')}>`;
  const text = name || (element.matches('textarea, select') ? '' : squash(shownText(element)));
  const label = text ? `${kind} ${JSON.stringify(shorten(text, 80))}` : kind;
  return { id: idOf(element), role, name, label, isPassword: isPassword(element) };
}

/** The element with this id, or the one that took its place; null when it is gone. */
export function identify(id: number): Identity | null {
  const element = liveElement(id) ?? findAgain(id);
  return element ? identityOf(element) : null;
}

const matched = new Set<Element>();

/** Playwright's way in: `gstack=7` selects element 7, and `gstack=match` notes what the selector before it found. */
export function query(root: Element, body: string): Element[] {
  if (body === 'match') matched.add(root);
  const element = body === 'match' ? root : liveElement(Number(body));
  return element ? [element] : [];
}

/** What a selector found. A hidden match does not make a visible one ambiguous. */
export function takeMatches(): { count: number; first: Identity[] } {
  const all = [...matched];
  matched.clear();
  const visible = all.filter(isVisible);
  const meant = visible.length > 0 ? visible : all;
  return { count: meant.length, first: meant.slice(0, 5).map(identityOf) };
}
