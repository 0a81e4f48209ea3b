// Adds a release to a changelog in the style that it already has.

export const CHANGELOG_NAME = /^(changelog|changes|history|news)\.(md|markdown)$/i;
export const UNRELEASED = 'Unreleased';

/** In lines. `start` is the heading; the body runs from `body` up to `end`. */
interface Section {
  name: string;
  start: number;
  body: number;
  end: number;
}

const NAME = /^(?:#{1,6}\s+)?(?:version |release )?\[?v?(\d+\.\d+[\w.+-]*|unreleased\b)/i;
const UNDERLINE = /^(={3,}|-{3,})\s*$/;
// Keep a Changelog ends with the targets of its headings' links.
const LINK_TARGET = /^\[[^\]]+\]:\s/;

export class Changelog {
  private readonly mark: string;
  private readonly newline: string;
  private readonly lines: string[];

  constructor(text: string) {
    this.mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.lines = text.slice(this.mark.length).split(this.newline);
  }

  text(): string {
    return this.mark + this.lines.join(this.newline);
  }

  /** Undefined when there is no such section. */
  bodyOf(name: string): string | undefined {
    const section = this.find(name);
    return (
      section &&
      this.lines
        .slice(section.body, section.end)
        .join('\n')
        .replace(/^\s*\n|\s+$/g, '')
    );
  }

  remove(name: string): void {
    const section = this.find(name);
    if (section) this.lines.splice(section.start, section.end - section.start);
  }

  /** Sets a section's body. A new section goes above the latest release. */
  set(name: string, body: string, date: string): void {
    const lines = ['', ...(body ? [...body.split('\n'), ''] : [])];
    const own = this.find(name);
    if (own) {
      this.lines.splice(own.body, own.end - own.body, ...lines);
      return;
    }
    const latest = this.sections().find((section) => section.name !== UNRELEASED);
    const at = latest?.start ?? this.find(UNRELEASED)?.end ?? this.lines.length;
    const gap = this.lines[at - 1]?.trim() ? [''] : [];
    this.lines.splice(at, 0, ...gap, ...this.heading(name, date, latest), ...lines);
  }

  /** The list marker of the latest entry. */
  bullet(): string {
    const from = this.sections()[0]?.body ?? this.lines.length;
    return /^ {0,3}[*-] /m.exec(this.lines.slice(from).join('\n'))?.[0] ?? '- ';
  }

  private heading(name: string, date: string, like: Section | undefined): string[] {
    if (!like) return [name === UNRELEASED ? `## ${name}` : `## ${name} - ${date}`];
    const [model = '', underline] = this.lines.slice(like.start, like.body);
    const unlinked = model.replace(/\[([^\]]+)\]\([^)]*\)/, '$1');
    const [before = '', after = ''] = unlinked.split(like.name);
    const [, close = '', dated = ''] = /^(\]?)(\W*\d{4}-\d\d-\d\d\)?)?/.exec(after) ?? [];
    const title =
      name === UNRELEASED
        ? `${/^#+\s+/.exec(model)?.[0] ?? ''}${name}`
        : `${before}${name}${close}${dated.replace(/\d{4}-\d\d-\d\d/, date)}`;
    return underline ? [title, underline.charAt(0).repeat(title.length)] : [title];
  }

  private find(name: string): Section | undefined {
    return this.sections().find((section) => section.name === name);
  }

  private sections(): Section[] {
    let fenced = false;
    const found = this.lines.flatMap((line, start) => {
      if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
      const underlined = !line.startsWith('#') && UNDERLINE.test(this.lines[start + 1] ?? '');
      const name = !fenced && (underlined || line.startsWith('#')) && NAME.exec(line)?.[1];
      return name
        ? [{ name: /^u/i.test(name) ? UNRELEASED : name, start, body: start + (underlined ? 2 : 1) }]
        : [];
    });
    const lastText = this.lines.findLastIndex((line) => line.trim() && !LINK_TARGET.test(line));
    const links = this.lines.findIndex((line, at) => at > lastText && LINK_TARGET.test(line));
    const end = links < 0 ? this.lines.length : links;
    return found.map((section, at) => ({ ...section, end: found[at + 1]?.start ?? end }));
  }
}
