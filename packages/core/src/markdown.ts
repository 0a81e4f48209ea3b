import { printable } from './text.ts';

const BREAK = '&#8203;';

/** One line that GitHub shows as it is, also in a table: no markup, HTML, link, mention or issue reference. */
export function escapeMarkdown(text: string): string {
  return printable(text.replace(/\s+/g, ' ').trim())
    .replace(/[\\`*_[\]|~$]|^[-+=]|(?<=^\d+)[.)](?= |$)/g, '\\$&')
    .replace(
      /[&<>#@]/g,
      (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '#': `\\#${BREAK}` })[sign] ?? `@${BREAK}`,
    )
    .replace(/:(?=\/\/)|www(?=\.)|\bGH-(?=\d)/gi, `$&${BREAK}`);
}
