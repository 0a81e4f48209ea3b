import { shorten, shownText, squash } from './dom.ts';
import { elementOf } from './ids.ts';
import { remember } from './refind.ts';
import { statesOf } from './states.ts';
import { buildTree, type TreeNode } from './tree.ts';

/** The element's id is 0 for plain text. */
export type Line = [depth: number, id: number, text: string];

export interface SnapshotOptions {
  scope?: number;
  interactive?: boolean;
  compact?: boolean;
  clickable?: boolean;
}

const listening = new Set<Element>();

/** The daemon reports the click listeners, which no script can list. */
export function noteListeners(...elements: Element[]): void {
  for (const element of elements) listening.add(element);
}

export function snapshot({ scope, clickable, ...options }: SnapshotOptions): Line[] {
  const root = scope ? elementOf(scope) : document.documentElement;
  const nodes = root ? buildTree(root, { ...options, clickable: clickable ? listening : undefined }) : [];
  listening.clear();
  remember(nodes);
  const unclear = options.interactive ? lookAlikes(nodes) : undefined;
  return joinLoneText(nodes).map((node) => [
    node.depth,
    node.id,
    lineOf(node) + (unclear?.has(node) ? rowOf(node) : ''),
  ]);
}

function lookAlikes(nodes: TreeNode[]): Set<TreeNode> {
  const first = new Map<string, TreeNode>();
  const found = new Set<TreeNode>();
  for (const node of nodes) {
    const twin = node.name ? first.get(node.name) : node;
    if (twin) found.add(twin).add(node);
    else first.set(node.name, node);
  }
  return found;
}

/** With the text left out, nothing else tells one row's "Delete" from the next. */
function rowOf({ element, name }: TreeNode): string {
  const row = element?.closest('li, tr, article, [role=row], [role=listitem]');
  const text = row ? squash(shownText(row).replace(name, '')) : '';
  return text && ` in ${JSON.stringify(shorten(text, 40))}`;
}

/** Text that is all an unnamed element holds goes on that element's line. */
function joinLoneText(nodes: TreeNode[]): TreeNode[] {
  const joined: TreeNode[] = [];
  for (const [at, node] of nodes.entries()) {
    const parent = joined.at(-1);
    const isLone =
      !node.element && parent?.depth === node.depth - 1 && (nodes[at + 1]?.depth ?? 0) < node.depth;
    if (isLone && !parent.name) joined[joined.length - 1] = { ...parent, name: node.name };
    else joined.push(node);
  }
  return joined;
}

function lineOf({ element, role, name }: TreeNode): string {
  const quoted =
    name && ` ${JSON.stringify(shorten(name, role === 'text' || role === 'paragraph' ? 2000 : 200))}`;
  return `[${role}]${quoted}${element ? statesOf(element, role) : ''}`;
}
