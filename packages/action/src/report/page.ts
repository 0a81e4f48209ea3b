import {
  badge,
  blockers,
  describeBase,
  facts,
  fixFor,
  html,
  htmlPage,
  placeOf,
  plural,
  severityBadge,
  shortId,
  table,
} from '@gstack/core';
import type { Ruling } from '../ci/judge.ts';
import { type Shown, setAside } from './findings.ts';
import { lastLines } from './text.ts';

/** One page that needs no other file. It is made here, from data: no markup of another job's gets into it. */
export function reportPage(ruling: Ruling, findings: Shown[]): string {
  const { verdict, exhibits } = ruling;
  const closing = blockers(verdict);
  const rows = verdict.checks.map((line) => {
    const tone = closing.includes(line)
      ? 'bad'
      : (({ passed: 'good', skipped: 'plain' } as const)[line.state as string] ?? 'warn');
    return [line.id, badge(line.state, tone), line.reason];
  });
  const fix = fixFor(verdict);
  const aside = setAside(ruling).map(({ how, finding, reason }) => [
    how,
    placeOf(finding),
    finding.message,
    reason,
  ]);
  const outputs = [...exhibits].map(
    ([id, { output }]) =>
      output?.trim() && html`<h2>Output of ${id}</h2><pre>${lastLines(output, 2000)}</pre>`,
  );
  return htmlPage('gstack merge gate', [
    html`<p>${verdict.open ? badge('open', 'good') : badge('closed', 'bad')} ${verdict.notes.join(' ')}</p>`,
    facts({
      Commit: shortId(verdict.commit),
      Base: verdict.base && describeBase(verdict.base),
      Fix: fix && html`<code>${fix}</code>`,
    }),
    table('Checks', ['Check', 'Result', 'Why'], rows),
    findings.length > 0 && html`<h2>${plural(findings.length, 'finding')}</h2>`,
    findings.map((finding) =>
      card(finding, exhibits.get(finding.check)?.pictures?.[finding.screenshot ?? '']),
    ),
    aside.length > 0 &&
      html`<h2>Set aside</h2>${table('Set aside', ['How', 'Where', 'Finding', 'Reason'], aside)}`,
    outputs,
  ]);
}

function card(finding: Shown, picture: string | undefined) {
  const { check, rule, severity, message, blocks, selector, fix } = finding;
  const details = facts({
    Where: placeOf(finding) ? html`<code>${placeOf(finding)}</code>` : undefined,
    Element: selector && html`<code>${selector}</code>`,
    Hint: fix,
  });
  const image =
    typeof picture === 'string' &&
    html`<img alt="The page when this was found" src="data:image/jpeg;base64,${picture}">`;
  const marks = [severityBadge(severity), blocks && badge('blocks', 'bad')];
  return html`<article class="card"><p>${marks.map((mark) => html`${mark} `)}<span class="quiet">${check}: ${rule}</span></p>
<h3><samp>${message}</samp></h3><div class="columns">${details}${image}</div></article>`;
}
