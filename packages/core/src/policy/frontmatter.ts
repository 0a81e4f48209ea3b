/** Splits Markdown into its YAML header and its body. The header keeps its line numbers. */
export function splitFrontmatter(text: string): { header?: string; body: string } {
  const plain = text.replace(/\r\n?/g, '\n');
  const [whole, lead = '', header] = /^(\s*)---[ \t]*(\n[\s\S]*?)??\n---[ \t]*(?:\n|$)/.exec(plain) ?? [];
  if (whole === undefined) return { body: plain.trim() };
  return { header: lead + (header ?? ''), body: plain.slice(whole.length).trim() };
}
