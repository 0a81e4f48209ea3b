import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dotPlot, findingCase, html, htmlPage, junitXml, linePlot, table } from '../src/index.ts';

const seeded = { seed: 4, numRuns: 200 };
const hostile = fc.array(fc.constantFrom('<', '>', '"', "'", '&', 'script', ' ', '\0', '\x1b', '\ud800'));
const tagsOf = (markup) => markup.match(/<[^>]*>/g).map((tag) => tag.replace(/"[^"]*"/g, '""'));

test('text never adds a tag or an attribute to a page', () => {
  const pageWith = (text) =>
    htmlPage(text, [table(text, [text], [[text]]), linePlot(text, [{ label: text, value: 1 }])]);
  fc.assert(
    fc.property(hostile, (parts) => {
      expect(tagsOf(pageWith(parts.join('')))).toEqual(tagsOf(pageWith('plain')));
    }),
    seeded,
  );
});

test('a template keeps markup and zero, and drops what is absent', () => {
  expect(html`${[html`<b>`, 0, false, undefined, '<']}`.markup).toBe('<b>0&#60;');
});

test('plots place every value inside their frame', () => {
  const values = fc.array(fc.nat(1e9).map((value) => value / 1000));
  fc.assert(
    fc.property(values, (each) => {
      const points = each.map((value) => ({ label: 'day', value }));
      const { markup } =
        html`${dotPlot('t', [{ label: 'a', values: each, middle: 0 }])}${linePlot('t', points)}`;
      const places = [...markup.matchAll(/ c[xy]="([^"]*)"/g)].map(([, place]) => Number(place));
      expect(places).toHaveLength(each.length * 4);
      expect(places.every((place) => place >= 0 && place <= 340)).toBe(true);
    }),
    seeded,
  );
});

test('JUnit fails only what blocks, and holds only characters that XML allows', () => {
  const finding = { rule: 'exception', severity: 'high', message: '<a> \x1b[31m\ud800', url: '/cart' };
  const cases = [
    { name: '/' },
    findingCase(finding, { blocks: true }),
    findingCase(finding, { blocks: false }),
  ];
  const xml = junitXml([{ name: 'qa', cases }]);
  expect(xml).toContain('<testsuites tests="3" failures="1" errors="0" skipped="1">');
  expect(xml).toContain('<failure message="high: &#60;a&#62; \ufffd[31m\ufffd">/cart</failure>');
});
