// A framework may replace an element with an identical one. Its ref follows only when nothing else can be meant.
import { parentOf } from './dom.ts';
import { newestId } from './ids.ts';
import { INTERACTIVE } from './roles.ts';
import { buildTree, type TreeNode } from './tree.ts';

interface Sighting {
  key: string;
  url: string;
  surroundings: string;
  /** Elements with an id up to this one were there at the same time, so they are other elements. */
  newestId: number;
}

const MOST_SIGHTINGS = 50_000;
const sightings = new Map<number, Sighting>();

const keyOf = (node: TreeNode) => `${node.role} ${node.name}`;

/** Notes the controls that a snapshot showed, if their role and name told them apart. */
export function remember(nodes: TreeNode[]): void {
  if (sightings.size > MOST_SIGHTINGS) sightings.clear();
  const texts = new Map<Element, string>();
  const moment = { url: location.href, newestId: newestId() };
  const firstWithKey = new Map<string, number>();
  for (const node of nodes) {
    if (!node.element || !INTERACTIVE.has(node.role)) continue;
    const key = keyOf(node);
    const twin = firstWithKey.get(key);
    if (twin === undefined) {
      firstWithKey.set(key, node.id);
      sightings.set(node.id, { key, surroundings: surroundingsOf(node.element, texts), ...moment });
    } else {
      sightings.delete(twin);
      sightings.delete(node.id);
    }
  }
}

export function findAgain(id: number): Element | undefined {
  const seen = sightings.get(id);
  if (seen?.url !== location.href) return undefined;
  const all = buildTree(document.documentElement, { interactive: true });
  const [match, another] = all.filter((node) => keyOf(node) === seen.key);
  if (!match?.element || another || match.id <= seen.newestId) return undefined;
  return surroundingsOf(match.element, new Map()) === seen.surroundings ? match.element : undefined;
}

/** The text of the row, card or dialog that gives "Delete" its meaning. */
function surroundingsOf(element: Element, texts: Map<Element, string>): string {
  const own = element.textContent?.trim();
  for (let outer = parentOf(element); outer && outer.localName !== 'body'; outer = parentOf(outer)) {
    const text = texts.get(outer) ?? outer.textContent?.trim() ?? '';
    texts.set(outer, text);
    if (text !== own) return outer.localName === 'main' ? '' : text.slice(0, 500);
  }
  return '';
}
