import type { Severity } from '../finding.ts';
import { Html, type HtmlContent, html } from './html.ts';
import { REPORT_STYLES } from './styles.ts';

export type BadgeTone = 'good' | 'bad' | 'warn' | 'plain';

const SEVERITY_TONES: Record<Severity, BadgeTone> = {
  critical: 'bad',
  high: 'bad',
  medium: 'warn',
  low: 'plain',
};

/** A whole page that needs no other file, runs no script and loads nothing. */
export function htmlPage(title: string, body: HtmlContent): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Html(REPORT_STYLES)}</style>
</head>
<body><main><h1>${title}</h1>${body}</main></body>
</html>
`.markup;
}

export function badge(text: string, tone: BadgeTone = 'plain'): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

export function severityBadge(severity: Severity): Html {
  return badge(severity, SEVERITY_TONES[severity]);
}

/** A row of headline figures, from `{ label: value }`. */
export function tiles(figures: Record<string, string | number>): Html {
  const each = Object.entries(figures).map(
    ([label, value]) => html`<div class="tile"><b>${value}</b> ${label}</div>`,
  );
  return html`<div class="tiles">${each}</div>`;
}

/** Labelled facts. One without a value is left out. */
export function facts(entries: Record<string, HtmlContent>): Html {
  const given = Object.entries(entries).filter(([, value]) => value !== undefined && value !== false);
  return html`<dl>${given.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** Scrolls inside its own box on a narrow screen, also by keyboard. */
export function table(label: string, headings: string[], rows: HtmlContent[][]): Html {
  const head = headings.map((heading) => html`<th scope="col">${heading}</th>`);
  const body = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<div class="table" role="group" aria-label="${label}" tabindex="0">
<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}
