import { type BrowseReply, type BrowseResult, browseCommand } from '@gstack/browser';
import { note, print } from './terminal.ts';

const UNTRUSTED = ['content', 'data', 'effects'];

/** Makes the commands in a hint work as printed. */
export function asTyped(hint: string, session?: string): string {
  return hint.replaceAll('gstack browse', () => browseCommand(session));
}

/** `chainLength` is given for a chain. */
export function printBrowseReply(
  reply: BrowseReply,
  options: { json: boolean; session?: string; chainLength?: number },
): void {
  const { json, session, chainLength } = options;
  const { notices } = reply;
  const results = reply.results.map(({ message, cut, error, ...rest }) => ({
    ...rest,
    message: message && asTyped(message, session),
    cut: cut && asTyped(cut, session),
    error: error && { ...error, fix: error.fix && asTyped(error.fix, session) },
  }));
  const last = results.at(-1);
  if (json) {
    const body = chainLength ? { ok: Boolean(last?.ok), results } : last;
    print(JSON.stringify({ ...body, notices, untrusted: UNTRUSTED }));
    return;
  }
  for (const notice of notices) note(`gstack: ${notice}`);
  const text = results.flatMap(linesOf).join('\n');
  if (text) print(text);
  if (last?.error) note(`gstack: ${last.error.message}${last.error.fix ? `\nFix: ${last.error.fix}` : ''}`);
  if (chainLength && !last?.ok)
    note(`gstack: The chain stopped at step ${results.length} of ${chainLength} (${last?.command}).`);
}

function linesOf({ message, content, effects = [], cut }: BrowseResult): string[] {
  const fromPage = [...(content ? [content] : []), ...effects.map((effect) => `> ${effect}`)];
  return [
    ...(message ? [message] : []),
    ...(fromPage.length > 0 ? fenced(fromPage) : []),
    ...(cut ? [cut] : []),
  ];
}

// The page cannot know the mark, so it cannot end the block and speak as gstack.
function fenced(lines: string[]): string[] {
  const mark = Math.random().toString(36).slice(2, 10);
  return [`[untrusted page text ${mark}]`, ...lines, `[end ${mark}]`];
}
