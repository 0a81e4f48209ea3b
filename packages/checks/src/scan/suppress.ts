import { type Hit, NOT_SCANNED } from './source.ts';

const MARKER = /(?:\/\/|#|--|\/\*|<!--|;|^\s*\*)\s*gstack-ignore\s+([\w-]+(?:, ?[\w-]+)*)(.*)/;
const COMMENT_ALONE = /^\s*\{?\s*(\/\/|#|--|\/\*|\*|<!--|;)/;
const LONGEST_LINE = 2000;

/** Gives each hit its line's text, and the reason of a `gstack-ignore RULE: reason` comment on or above it. */
export function withLines(hits: Hit[], text: string): Hit[] {
  if (hits.length === 0) return hits;
  const lines = text.split('\n').map((line) => (line.length > LONGEST_LINE ? '' : line));
  return hits.map((hit) => {
    if (hit.rule === NOT_SCANNED) return hit;
    const at = (hit.line ?? 1) - 1;
    const [own = '', above = ''] = [lines[at], lines[at - 1]];
    const reasons = [own, COMMENT_ALONE.test(above) ? above : ''].flatMap((line) => reasonIn(line, hit.rule));
    const suppressed = reasons.find(Boolean);
    const remark =
      reasons.length > 0 && !suppressed
        ? ' Its gstack-ignore comment gives no reason, so it does not count.'
        : '';
    return {
      ...hit,
      message: hit.message + remark,
      quote: (hit.line && own.trim()) || undefined,
      suppressed,
    };
  });
}

function reasonIn(line: string, rule: string): string[] {
  const [, rules = '', rest = ''] = MARKER.exec(line) ?? [];
  if (!rules.split(/, ?/).includes(rule)) return [];
  const reason = rest.replace(/^[\s:-]+|(\*\/|-->).*/g, '').trim();
  return [/[\p{L}\d]/u.test(reason) ? reason : ''];
}
