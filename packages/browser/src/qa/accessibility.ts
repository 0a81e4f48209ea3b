import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { packageFile } from '@gstack/core';
import type Axe from 'axe-core';
import type { Tab } from '../app/tab.ts';
import type { Observation } from './types.ts';

/** Past this many elements, comparing colours takes longer than all else on the page. */
export const CONTRAST_ELEMENTS = 2500;

let source: string | undefined;

/** WCAG A and AA violations. None is high: few real sites have none, and they should not block by default. */
export async function findViolations(tab: Tab): Promise<{ found: Observation[]; contrast: boolean }> {
  source ??= readFileSync(createRequire(packageFile('package.json')).resolve('axe-core/axe.min.js'), 'utf8');
  const results = await tab.askEach(runAxe, CONTRAST_ELEMENTS, `${source}\n`);
  return {
    found: results.flatMap(({ found }) => found),
    contrast: results.every(({ contrast }) => contrast),
  };
}

async function runAxe(contrastElements: number): Promise<{ found: Observation[]; contrast: boolean }> {
  const { devTools, kindOf, selectorOf } = window.gstackDom;
  const contrast = document.querySelectorAll('*').length <= contrastElements;
  const results = await (window as { axe?: typeof Axe }).axe?.run(
    { exclude: devTools },
    {
      runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'],
      rules: {
        'color-contrast': { enabled: contrast },
        // A frame takes its title and language from the page around it.
        'document-title': { enabled: window === top },
        'html-has-lang': { enabled: window === top },
      },
      reporter: 'v2',
      resultTypes: ['violations'],
      elementRef: true,
      selectors: false,
      iframes: false,
      preload: false,
    },
  );
  const found = (results?.violations ?? []).flatMap(({ id, impact, help, nodes }) =>
    nodes.flatMap(({ element, any, all, none }): Observation[] => {
      if (!element) return [];
      const [check] = [...any, ...all, ...none];
      // One pair of colours is one line of a style sheet, whatever wears it.
      const colours = check?.data?.fgColor && `${check.data.fgColor} on ${check.data.bgColor}`;
      return [
        {
          rule: `axe/${id}`,
          severity: impact === 'critical' || impact === 'serious' ? 'medium' : 'low',
          message: `${help} (${colours || kindOf(element)}).`,
          key: colours || kindOf(element),
          selector: selectorOf(element),
          fix: check?.message,
        },
      ];
    }),
  );
  return { found, contrast };
}
