import { escapeHtml } from '@gstack/core';
import type { Variant } from './variants.ts';

const STYLES = `
:root { color-scheme: light dark; --line: #8886; --accent: light-dark(#0b57d0, #8ab4f8); }
* { box-sizing: border-box; }
body { margin: 0; font: 16px/1.45 system-ui, sans-serif; background: light-dark(#f6f6f4, #17181a); }
main { padding: 20px; }
header { display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: baseline; justify-content: space-between; }
h1 { margin: 0; font-size: 1.4rem; }
.variants { display: grid; gap: 20px; margin: 16px 0; grid-template-columns: repeat(auto-fit, minmax(min(100%, 540px), 1fr)); }
section { min-width: 0; padding: 12px; border: 2px solid var(--line); border-radius: 8px; background: Canvas; }
section:has([name=choice]:checked) { border-color: var(--accent); }
.title { display: flex; gap: 12px; justify-content: space-between; align-items: baseline; }
.title label { flex: 1; padding: 4px 0 10px; font-weight: 600; cursor: pointer; overflow-wrap: anywhere; }
.title a { white-space: nowrap; }
.view { aspect-ratio: 16 / 10; overflow: hidden; position: relative; outline: 1px solid var(--line); }
iframe { position: absolute; width: 200%; height: 200%; border: 0; scale: 0.5; transform-origin: 0 0; background: #fff; color-scheme: light; }
form:has(#phone:checked) .variants { grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 328px)); }
form:has(#phone:checked) .view { aspect-ratio: 9 / 16; }
form:has(#phone:checked) iframe { width: 125%; height: 125%; scale: 0.8; }
textarea { display: block; width: 100%; margin: 10px 0 0; padding: 8px; font: inherit; resize: vertical; }
input { accent-color: var(--accent); }
button { margin: 12px 8px 0 0; padding: 10px 18px; font: inherit; border: 1px solid var(--line); border-radius: 6px; cursor: pointer; }
button:first-of-type { background: var(--accent); color: Canvas; }`;

function page(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${STYLES}</style>
</head>
<body><main>${body}</main></body>
</html>`;
}

export function boardPage(variants: Variant[], addressOf: (variant: Variant) => string): string {
  const card = (variant: Variant) => {
    const { label } = variant;
    const title = `${label}: ${escapeHtml(variant.name)}`;
    return `<section>
<div class="title">
<label><input type="radio" name="choice" value="${label}" required> ${title}</label>
<a href="${addressOf(variant)}" target="_blank" aria-label="Open ${label} at full size">Full size</a>
</div>
<div class="view"><iframe src="${addressOf(variant)}" title="Variant ${title}"></iframe></div>
<textarea name="comment-${label}" rows="2" aria-label="Comment on ${label}" placeholder="What works here, and what does not?"></textarea>
</section>`;
  };
  return page(
    'Choose a direction',
    `<form method="post">
<header><h1>Choose a direction</h1><label><input type="checkbox" id="phone"> Show at phone width</label></header>
<div class="variants">${variants.map(card).join('\n')}</div>
<label>Why this one? What should it borrow from the others?<textarea name="comment" rows="3"></textarea></label>
<button>Send my choice</button>
<button name="none" value="yes" formnovalidate>None of these</button>
</form>`,
  );
}

export function sentPage(): string {
  return page('Sent', '<h1>Sent</h1><p>Your answer is with the agent. You can close this tab.</p>');
}
