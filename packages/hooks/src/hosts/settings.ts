import { isDeepStrictEqual } from 'node:util';
import { GstackError } from '@gstack/core';
import {
  createScanner,
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { hooksOf, isOurCommand } from './hook-command.ts';
import type { Hook, Host, JsonSettings } from './host.ts';

/** The text of a host's settings file with our hooks in it. `text` is undefined when there is no file yet. */
export function addHooks(host: Host, text: string | undefined, file = host.file): string {
  const { settings } = host;
  if ('source' in settings) return settings.source(hooksOf(host)[0] as Hook);
  if (hasHooks(host, text, file)) return text ?? '';

  let result = text?.trim() ? withoutOurs(text, file) : `${JSON.stringify(settings.base ?? {}, null, 2)}\n`;
  for (const hook of hooksOf(host)) {
    result = append(result, settings.list(hook.event), settings.entry(hook), file);
  }
  return result;
}

/** What a host's hook file holds. A new one starts with the hooks that it would otherwise switch off. */
export function hookFileText(host: Host, read: (file: string) => string | undefined): string | undefined {
  const text = read(host.file);
  const replaced =
    text === undefined && host.replaces ? settingAt(read(host.replaces), ['hooks']) : undefined;
  return replaced ? `${JSON.stringify(replaced, null, 2)}\n` : text;
}

/** The text without our hooks, or undefined when nothing else is left and the file can go. */
export function removeHooks(host: Host, text: string, file = host.file): string | undefined {
  if ('source' in host.settings) return isOurCommand(text) ? undefined : text;
  if (!isOurCommand(text)) return text;
  const result = withoutOurs(text, file);
  const bare = JSON.stringify(host.settings.base ?? {});
  return result.replace(/\s/g, '') === bare ? undefined : result;
}

/** Whether the text holds every hook exactly as this release writes it. */
export function hasHooks(host: Host, text: string | undefined, file = host.file): boolean {
  if (!text?.trim()) return false;
  if ('source' in host.settings) return text.replaceAll('\r', '') === addHooks(host, undefined);
  const settings: JsonSettings = host.settings;
  const tree = treeOf(text, file);
  return hooksOf(host).every((hook) => {
    const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
    const entries = findNodeAtLocation(tree, settings.list(hook.event))?.children ?? [];
    return entries.some((entry) =>
      isDeepStrictEqual(plain(getNodeValue(entry)), plain(settings.entry(hook))),
    );
  });
}

/** One value of a settings file, read as leniently as its host would. */
export function settingAt(text: string | undefined, path: string[]): unknown {
  const tree = parseTree(text ?? '');
  const node = tree && findNodeAtLocation(tree, path);
  return node && getNodeValue(node);
}

function treeOf(text: string, file: string): Node {
  const errors: ParseError[] = [];
  // A space in place of a byte order mark keeps every offset right.
  const tree = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (tree?.type === 'object' && !first) return tree;
  const line = text.slice(0, first?.offset ?? 0).split('\n').length;
  const cause = first ? printParseErrorCode(first.error) : 'an object is expected';
  throw new GstackError('input', `${file}:${line} is not valid JSON (${cause}), so it was left as it is.`, {
    fix: `Mend ${file} and run this again.`,
  });
}

/** Adds an entry to the list at `path`, making what is missing. The library's own edits would reformat its neighbours. */
function append(text: string, path: string[], entry: object, file: string): string {
  let holder = treeOf(text, file);
  let depth = 0;
  for (const key of path) {
    const child = findNodeAtLocation(holder, [key]);
    if (!child) break;
    holder = child;
    const wanted = ++depth === path.length ? 'array' : 'object';
    if (holder.type === wanted) continue;
    throw new GstackError(
      'input',
      `"${key}" in ${file} is not an ${wanted}, so the file was left as it is.`,
      {
        fix: `Mend ${file} and run this again.`,
      },
    );
  }
  const [key, ...deeper] = path.slice(depth);
  const value = key ? deeper.reduceRight<object>((inner, name) => ({ [name]: inner }), [entry]) : entry;
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineAt = (level: number) => (text.includes('\r\n') ? '\r\n' : '\n') + unit.repeat(level);
  const item = `\n${key ? `"${key}": ` : ''}${JSON.stringify(value, null, unit)}`.replaceAll(
    '\n',
    lineAt(depth + 1),
  );

  const end = text.slice(0, holder.offset + holder.length - 1).trimEnd().length;
  const last = holder.children?.at(-1);
  if (!last)
    return text.slice(0, end) + item + (/\s/.test(text[end] ?? '') ? '' : lineAt(depth)) + text.slice(end);
  const lastEnd = last.offset + last.length;
  const [before, after] = commaAfter(text, lastEnd) === undefined ? [',', ''] : ['', ','];
  return text.slice(0, lastEnd) + before + text.slice(lastEnd, end) + item + after + text.slice(end);
}

function withoutOurs(text: string, file: string): string {
  const hook = ourHook(treeOf(text, file));
  return hook ? withoutOurs(cut(text, widened(hook)), file) : text;
}

/** The list item that holds one of our commands. */
function ourHook(node: Node): Node | undefined {
  if (node.type === 'string' && isOurCommand(node.value) && !getNodePath(node).includes('permissions')) {
    let item: Node | undefined = node;
    while (item && item.parent?.type !== 'array') item = item.parent;
    return item;
  }
  return node.children?.map(ourHook).find(Boolean);
}

/** Takes in the lists and keys that would be left empty. */
function widened(node: Node): Node {
  const { parent } = node;
  if (!parent?.parent) return node;
  if (parent.type === 'property' || parent.children?.length === 1) return widened(parent);
  // A matcher whose list of hooks goes has nothing left to say.
  const emptiesGroup = node.children?.[0]?.value === 'hooks' && parent.parent.type === 'array';
  return emptiesGroup ? widened(parent) : node;
}

/** Removes a node and one comma. The library's own removal would take the neighbouring comments with it. */
function cut(text: string, node: Node): string {
  const end = node.offset + node.length;
  const previous = node.parent?.children?.findLast((child) => child.offset < node.offset);
  const comma = commaAfter(text, end) ?? (previous && commaAfter(text, previous.offset + previous.length));
  const blanked = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`;
  const before = blanked.slice(0, node.offset);
  const after = blanked.slice(end);
  // The line break before the node may be what ends a comment.
  const keepsBreak = /\/\/.*\s*$/.test(before) && !/^\0?[ \t]*\r?\n/.test(after);
  return ((keepsBreak ? before : before.trimEnd()) + after).replace('\0', '');
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
