import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { messageOf } from '../errors.ts';
import { printable } from '../text.ts';
import { describePath, type Problem } from './problems.ts';

export interface Located {
  line: number;
  column: number;
  message: string;
}

/** YAML that remembers where each value was written. */
export class YamlFile {
  readonly data: unknown;
  readonly syntaxErrors: Located[];
  private readonly document: Document;
  private readonly lines = new LineCounter();

  /** Values under `textKeys` stay as typed, so that `run: true` is the program and, with `all`, `05` keeps its zero. */
  constructor(text: string, textKeys: readonly string[] | 'all' = []) {
    this.document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
      schema: textKeys === 'all' ? 'failsafe' : 'core',
      merge: true,
      lineCounter: this.lines,
      prettyErrors: false,
      logLevel: 'error',
    });
    // An unknown tag is only a warning to YAML, but `!change.isRevert` without quotes would lose its `!`.
    const tags = this.document.warnings.filter((warning) => warning.code === 'TAG_RESOLVE_FAILED');
    this.syntaxErrors = [
      ...this.document.errors.map((error) => this.at(error.pos[0], error.message)),
      ...tags.map((tag) => this.at(tag.pos[0], 'A value that starts with ! needs quotes around it.')),
    ];
    // Text copied from a web page can have these, and they look just like the space that YAML needs.
    const hardSpace = /^[ -]*(?:[\w-]+:)?\u00a0/m.exec(text);
    if (hardSpace) {
      const offset = hardSpace.index + hardSpace[0].length - 1;
      this.syntaxErrors = [this.at(offset, 'This is a no-break space. Type a plain space in its place.')];
    }
    if (text.includes('\0'))
      this.syntaxErrors = [this.at(0, 'The file is not UTF-8 text. Save it as UTF-8.')];
    const anchors = new Set<string | undefined>();
    visit(this.document, {
      Pair(_, { key, value }) {
        const literal = textKeys !== 'all' && isScalar(key) && textKeys.includes(String(key.value));
        if (literal && isScalar(value) && value.value !== null) value.value = value.source ?? value.value;
      },
      Node: (_, node) => {
        if (!isAlias(node)) anchors.add(node.anchor);
        else if (!anchors.has(node.source)) {
          const message = `There is no anchor &${node.source}. A value that starts with * needs quotes around it.`;
          this.syntaxErrors.push(this.at(node.range?.[0] ?? 0, message));
        }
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
      const pair =
        isMap(parent) && parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(step));
      node = pair ? pair.value : isSeq(parent) && parent.items[Number(step)];
      const onValue = depth === path.length - 1 && !atKey && isScalar(node) && node.value !== null;
      const marked = pair && !onValue ? pair.key : node;
      if (!isNode(marked)) break;
      offset = marked.range?.[0] ?? offset;
    }
    return this.at(offset, `${describePath(path) || 'The file'} ${message}`);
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
