import { escapeHtml } from '../text.ts';

/** Markup that is safe to place in a page. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type HtmlContent = Html | string | number | false | undefined | readonly HtmlContent[];

/** A template whose values are escaped unless they are markup themselves, so users' text stays text. */
export function html(parts: TemplateStringsArray, ...values: HtmlContent[]): Html {
  return new Html(parts.map((part, at) => part + markupOf(values[at])).join(''));
}

function markupOf(value: HtmlContent): string {
  if (value instanceof Html) return value.markup;
  if (value === false || value === undefined) return '';
  return typeof value === 'object' ? value.map(markupOf).join('') : escapeHtml(String(value));
}
