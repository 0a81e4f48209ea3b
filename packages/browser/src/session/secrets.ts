import { escapeRegExp } from '../regexp.ts';

const MOST = 100;
// Hiding every "ab" would only garble the page. Password fields themselves are always masked.
const SHORTEST = 4;
const LONG_ENOUGH_TO_MATCH_INSIDE_WORDS = 8;
const ESCAPES: Record<string, string> = { ' ': '+', '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** The passwords seen so far, so that no answer repeats one: not from a URL, a log or a script. */
export class Secrets {
  private readonly values = new Set<string>();
  private pattern: RegExp | undefined;

  has(value: string): boolean {
    return this.values.has(value);
  }

  add(value: string): void {
    if (value.length < SHORTEST || value.length > 1000 || this.values.has(value)) return;
    this.values.add(value);
    const [oldest = ''] = this.values;
    if (this.values.size > MOST) this.values.delete(oldest);
    const longestFirst = [...this.values].sort((a, b) => b.length - a.length);
    this.pattern = new RegExp(longestFirst.map(patternFor).join('|'), 'g');
  }

  hide(text: string): string {
    return this.pattern ? text.replace(this.pattern, '[hidden]') : text;
  }
}

/** Each encoder escapes its own choice of characters, so every character may be spelled either way. */
function patternFor(value: string): string {
  if (value.length < LONG_ENOUGH_TO_MATCH_INSIDE_WORDS && /^\w+$/.test(value)) {
    return `(?<![A-Za-z0-9])${value}(?![A-Za-z0-9])`;
  }
  const either = (character: string) => `(?:${spellings(character).map(escapeRegExp).join('|')})`;
  return value.replace(/[^A-Za-z0-9]/gu, either);
}

/** In a form, in HTML, in a URL, in JSON, and as it is. */
function spellings(character: string): string[] {
  const inUrl = Buffer.from(character).toString('hex').replace(/../g, '%$&');
  const all = [
    ESCAPES[character],
    inUrl,
    inUrl.toUpperCase(),
    JSON.stringify(character).slice(1, -1),
    character,
  ];
  return [...new Set(all.filter((each) => each !== undefined))];
}
