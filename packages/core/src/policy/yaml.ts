import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Pair,
  parseDocument,
  type Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import { messageOf } from '../errors.ts';
import { remembered } from '../lazy.ts';
import { printable } from '../text.ts';
import { describePath, type Problem } from './problems.ts';
import { textFault } from './yaml-text.ts';

export interface Located {
  line: number;
  column: number;
  message: string;
}

// The merge key's value is a symbol.
function nameOf({ value, source = '' }: Scalar): string {
  return typeof value === 'symbol' ? source : String(value);
}

/** YAML that remembers where each value was written. */
export class YamlFile {
  readonly data: unknown;
  readonly syntaxErrors: Located[];
  private readonly document: Document;
  private readonly lines = new LineCounter();
  private readonly pairs = new Map<YAMLMap, Map<string, Pair>>();

  /** Values under `textKeys` stay as typed, so that `run: true` is the program and, with `all`, `05` keeps its zero. */
  constructor(text: string, textKeys: readonly string[] | 'all' = []) {
    const plain = text.replace(/\r(?!\n)/g, '\n');
    const fault = textFault(plain);
    this.document = parseDocument(fault ? '' : plain, {
      schema: textKeys === 'all' ? 'failsafe' : 'core',
      merge: true,
      // The library's own check compares every key with every other.
      uniqueKeys: false,
      lineCounter: this.lines,
      prettyErrors: false,
      logLevel: 'error',
    });
    // An unknown tag is only a warning to YAML, but `!change.isRevert` without quotes would lose its `!`.
    const tags = this.document.warnings.filter((warning) => warning.code === 'TAG_RESOLVE_FAILED');
    this.syntaxErrors = [
      ...this.document.errors.map((error) => this.at(error.pos[0], error.message)),
      ...tags.map((tag) => this.at(tag.pos[0], 'A value that starts with ! needs quotes around it.')),
      ...this.aliasErrors(),
      ...this.keyErrors(),
      ...(fault ? [fault] : []),
    ];
    visit(this.document, {
      Pair(_, { key, value }) {
        const literal = textKeys !== 'all' && isScalar(key) && textKeys.includes(String(key.value));
        if (literal && isScalar(value) && value.value !== null) value.value = value.source ?? value.value;
      },
    });
    try {
      if (this.syntaxErrors.length === 0) this.data = this.document.toJS({ maxAliasCount: 2000 });
    } catch (error) {
      this.syntaxErrors.push(this.at(0, messageOf(error)));
    }
  }

  locate({ path, message, atKey }: Problem): Located {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const [depth, step] of path.entries()) {
      const parent = isAlias(node) ? node.resolve(this.document) : node;
      const pair = isMap(parent) && this.pairsOf(parent).get(String(step));
      node = pair ? pair.value : isSeq(parent) && parent.items[Number(step)];
      const onValue = depth === path.length - 1 && !atKey && isScalar(node) && node.value !== null;
      const marked = pair && !onValue ? pair.key : node;
      if (!isNode(marked)) break;
      offset = marked.range?.[0] ?? offset;
    }
    return this.at(offset, `${describePath(path) || 'The file'} ${message}`);
  }

  private keyErrors(): Located[] {
    const errors: Located[] = [];
    visit(this.document, {
      Map: (_, map) => {
        for (const { key } of map.items) {
          const isRepeated = isScalar(key) && this.pairsOf(map).get(nameOf(key))?.key !== key;
          if (isRepeated && nameOf(key) !== '<<')
            errors.push(this.at(key.range?.[0] ?? 0, 'Map keys must be unique'));
        }
      },
    });
    return errors;
  }

  /** The first pair under each key. */
  private pairsOf(map: YAMLMap): Map<string, Pair> {
    const named = (pair: Pair) => (isScalar(pair.key) ? [[nameOf(pair.key), pair] as const] : []);
    return remembered(this.pairs, map, () => new Map(map.items.flatMap(named).reverse()));
  }

  private aliasErrors(): Located[] {
    const anchors = new Map<string | undefined, Node>();
    const errors: Located[] = [];
    visit(this.document, {
      Node: (_, node, parents) => {
        if (!isAlias(node)) return void anchors.set(node.anchor, node);
        const target = anchors.get(node.source);
        if (target && !parents.includes(target)) return;
        const message = target
          ? `*${node.source} lies inside the value that it stands for.`
          : `There is no anchor &${node.source}. A value that starts with * needs quotes around it.`;
        errors.push(this.at(node.range?.[0] ?? 0, message));
      },
    });
    return errors;
  }

  private at(offset: number, message: string): Located {
    const { line, col } = this.lines.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1), message };
  }
}

/** `file:line:column: message` lines, in the file's order. */
export function listLocated(name: string, located: Located[], most = 50): string {
  const sorted = located.toSorted((a, b) => a.line - b.line || a.column - b.column);
  const lines = sorted
    .slice(0, most)
    .map((each) => `${name}:${each.line}:${each.column}: ${printable(each.message)}`);
  return [...lines, ...(sorted.length > most ? [`and ${sorted.length - most} more`] : [])].join('\n');
}
