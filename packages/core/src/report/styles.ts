export const REPORT_STYLES = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1b1f27; --quiet: #565f6e; --line: #d9dde4; --accent: #1d5fc4;
  --good: #14692f; --good-back: #dff5e5; --bad: #ad1b22; --bad-back: #fde5e5;
  --warn: #7a4e00; --warn-back: #fdf0cf; --plain-back: #e9ecf1;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11141a; --card: #1a1e26; --text: #e6e9ef; --quiet: #a3acba; --line: #333a47; --accent: #7fb1ff;
    --good: #7fdc9b; --good-back: #15321f; --bad: #ff9d9d; --bad-back: #431a1c;
    --warn: #f3c969; --warn-back: #3a2d0d; --plain-back: #2a303b;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 68rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 .75rem; font-size: 1.2rem; }
h3 { margin: 0 0 .5rem; font-size: 1rem; }
p { margin: .5rem 0; }
a { color: var(--accent); }
code, pre { font: .87em/1.45 ui-monospace, monospace; }
pre { white-space: pre-wrap; }
samp { font: inherit; }
img, svg { max-width: 100%; height: auto; }
img { border: 1px solid var(--line); border-radius: 6px; }
summary { cursor: pointer; padding: .25rem 0; }
ol, ul { margin: 0; padding-left: 1.4rem; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .25rem .9rem; margin: 0; }
dt, .quiet, figcaption { color: var(--quiet); }
dd, figure { margin: 0; }
.card, .tile, .table { background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.card { margin: .75rem 0; padding: 1rem; }
.columns { display: grid; gap: 1rem; align-items: start; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); }
.tiles { display: grid; gap: .6rem; margin: 1rem 0; grid-template-columns: repeat(auto-fit, minmax(6.5rem, 1fr)); }
.tile { padding: .6rem .8rem; color: var(--quiet); }
.tile b { display: block; color: var(--text); font-size: 1.4rem; }
.badge { padding: .1rem .5rem; border-radius: 1rem; background: var(--plain-back); font-size: .8rem; font-weight: 600; white-space: nowrap; }
.badge.good { color: var(--good); background: var(--good-back); }
.badge.bad { color: var(--bad); background: var(--bad-back); }
.badge.warn { color: var(--warn); background: var(--warn-back); }
.table { margin: .75rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .4rem .75rem; text-align: left; vertical-align: top; overflow-wrap: break-word; }
td { border-top: 1px solid var(--line); }
th { color: var(--quiet); font-size: .85rem; white-space: nowrap; }
.plot { display: block; width: 28rem; }
.plot text { fill: var(--quiet); font-size: 12px; }
.plot .grid { stroke: var(--line); }
.plot .mark { fill: var(--accent); }
.plot .mark.faint { fill-opacity: .5; }
.plot .middle { stroke: var(--text); stroke-width: 2; }
.plot .line { fill: none; stroke: var(--accent); stroke-width: 2; }
`;
