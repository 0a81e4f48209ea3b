// Parsing YAML is most of the time of a command that reads every plan, and few plans change between two commands.
import { buildStamp, once, readKeyed, sha256, splitFrontmatter, writeKeyed } from '@gstack/core';
import { type Header, readHeader } from './header.ts';

/** Runs `use` with a reader that knows the frontmatter which this project had last time, by a digest of its text. */
export function withHeaderCache<T>(root: string, use: (read: typeof readHeader) => T): T {
  const [file, key] = [`plans-${sha256(root).slice(0, 16)}`, String(buildStamp())];
  const known = readKeyed<Record<string, unknown>>(file, key) ?? {};
  const used: Record<string, unknown> = {};
  const result = use((text): Header | undefined => {
    const id = sha256(splitFrontmatter(text).header ?? '');
    const parsed = once(() => readHeader(text));
    const data = known[id] ?? (parsed()?.syntaxErrors.length === 0 ? parsed()?.data : undefined);
    if (!data) return parsed();
    used[id] = data;
    return { data, syntaxErrors: [], locate: (problem) => (parsed() as Header).locate(problem) };
  });
  if (Object.keys(used).some((id) => !(id in known))) writeKeyed(file, key, used);
  return result;
}
