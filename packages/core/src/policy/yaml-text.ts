// Faults of a YAML file as a whole, for which the parser has no words, or misleading ones.
import { Lexer, Parser } from 'yaml';

const MOST_DEPTH = 100;
// Most files are too short to do harm, and are spared a second parse.
const SMALL = 2048;

export function textFault(text: string): { line: number; column: number; message: string } | undefined {
  const atTop = (message: string) => ({ line: 1, column: 1, message });
  if (text.includes('\0')) return atTop('The file is not UTF-8 text. Save it as UTF-8.');
  if (/^\s*```/.test(text)) return atTop('This is a Markdown code fence. Remove both lines of ```.');
  if (text.length > SMALL && nestsTooDeep(text)) return atTop(`The file nests more than ${MOST_DEPTH} deep.`);

  // Text copied from a web page can have these, and they look just like the space that YAML needs.
  const hardSpace = /^[ -]*(?:\w[\w-]*:)?\u00a0/m.exec(text);
  if (!hardSpace) return undefined;
  const line = text.slice(0, hardSpace.index).split('\n').length;
  const message = 'This is a no-break space. Type a plain space in its place.';
  return { line, column: hardSpace[0].length, message };
}

/** The parser would take hundreds of megabytes over a file of nothing but `[`. */
function nestsTooDeep(text: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MOST_DEPTH) return true;
  }
  return false;
}
