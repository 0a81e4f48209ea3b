// Edits that leave every other byte of a JSON file alone. The library's own would reformat the neighbours.
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';

function nodeAt(text: string, path: string[]): Node | undefined {
  // A space in place of a byte order mark keeps every offset right.
  const tree = parseTree(text.replace(/^\uFEFF/, ' '), [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
}

const endOf = (node: Node) => node.offset + node.length;
const keyOf = (property: Node): string => property.children?.[0]?.value;
const splice = (text: string, from: number, to: number, put = '') =>
  text.slice(0, from) + put + text.slice(to);

/** Sets a key, and makes the objects on the way. `sorted` keeps keys in the order that package managers do. */
export function withJsonKey(text: string, path: string[], value: unknown, { sorted = false } = {}): string {
  const existing = nodeAt(text, path);
  if (existing) return splice(text, existing.offset, endOf(existing), JSON.stringify(value));
  const [above, key = ''] = [path.slice(0, -1), path.at(-1)];
  const parent = nodeAt(text, above);
  if (!parent) return withJsonKey(withJsonKey(text, above, {}), path, value);

  const eol = /\r?\n(?=.)/.exec(text)?.[0] ?? '';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? (eol && '  ');
  const lineAt = (depth: number) => eol + indent.repeat(depth);
  const entry = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const siblings = parent.children ?? [];
  const next = sorted && siblings.find((each) => keyOf(each).localeCompare(key, 'en') > 0);
  const last = siblings.at(-1);
  if (next) return splice(text, next.offset, next.offset, `${entry},${lineAt(path.length)}`);
  if (last) return splice(text, endOf(last), endOf(last), `,${lineAt(path.length)}${entry}`);
  return splice(
    text,
    parent.offset,
    endOf(parent),
    `{${lineAt(path.length)}${entry}${lineAt(above.length)}}`,
  );
}

/** Removes a key, and the objects that this empties. */
export function withoutJsonKey(text: string, path: string[]): string {
  const property = nodeAt(text, path)?.parent;
  const parent = property?.parent;
  if (!property || !parent?.children) return text;
  const at = parent.children.indexOf(property);
  const [previous, next] = [parent.children[at - 1], parent.children[at + 1]];
  if (next) return splice(text, property.offset, next.offset);
  if (previous) return splice(text, endOf(previous), endOf(property));
  return path.length > 1
    ? withoutJsonKey(text, path.slice(0, -1))
    : splice(text, parent.offset, endOf(parent), '{}');
}
