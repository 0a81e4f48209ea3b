import { type Html, type HtmlContent, html } from './html.ts';

export interface PlotPoint {
  label: string;
  value: number;
}

type Format = (value: number) => string;

const WIDTH = 340;
const LEFT = 64;
const RIGHT = WIDTH - 28;
const ROW = 30;

/** One row of dots for each series, with a bar at its middle: shows spread as well as difference. */
export function dotPlot(
  title: string,
  series: { label: string; values: number[]; middle: number }[],
  format: Format = String,
): Html {
  const ticks = ticksFor(series.flatMap(({ values }) => values));
  const x = scale(ticks, LEFT, RIGHT);
  const bottom = series.length * ROW;
  const grid = ticks.map(
    (tick) => html`<path class="grid" d="M${x(tick)} 0V${bottom}"/>
<text x="${x(tick)}" y="${bottom + 15}" text-anchor="middle">${format(tick)}</text>`,
  );
  const rows = series.map(({ label, values, middle }, row) => {
    const y = (row + 0.5) * ROW;
    const dots = values.map(
      (value, at) => html`<circle class="mark faint" cx="${x(value)}" cy="${y + (at % 5) * 3 - 6}" r="3"/>`,
    );
    return html`<text x="0" y="${y + 4}">${label}</text>${dots}<path class="middle" d="M${x(middle)} ${y - 11}v22"/>`;
  });
  return figure(title, bottom + 20, [grid, rows]);
}

/** A trend. The first and last labels are written under the axis; each point names itself on hover. */
export function linePlot(title: string, points: PlotPoint[], format: Format = String): Html {
  const [top, bottom] = [10, 110];
  const ticks = ticksFor(points.map(({ value }) => value));
  const y = scale(ticks, bottom, top);
  const x = scale([0, Math.max(1, points.length - 1)], LEFT, RIGHT);
  const grid = ticks.map(
    (tick) => html`<path class="grid" d="M${LEFT} ${y(tick)}H${RIGHT}"/>
<text x="${LEFT - 8}" y="${y(tick) + 4}" text-anchor="end">${format(tick)}</text>`,
  );
  const dots = points.map(
    ({ label, value }, at) =>
      html`<circle class="mark" cx="${x(at)}" cy="${y(value)}" r="3"><title>${label}: ${format(value)}</title></circle>`,
  );
  return figure(title, bottom + 24, [
    grid,
    html`<polyline class="line" points="${points.map(({ value }, at) => `${x(at)},${y(value)}`).join(' ')}"/>`,
    dots,
    html`<text x="${LEFT}" y="${bottom + 18}">${points[0]?.label}</text>`,
    points.length > 1 &&
      html`<text x="${RIGHT}" y="${bottom + 18}" text-anchor="end">${points.at(-1)?.label}</text>`,
  ]);
}

function figure(title: string, height: number, content: HtmlContent): Html {
  return html`<figure><figcaption>${title}</figcaption>
<svg class="plot" role="img" aria-label="${title}" viewBox="0 0 ${WIDTH} ${height}">${content}</svg></figure>`;
}

/** Round values from zero to just past the largest, so that a small difference looks small. */
function ticksFor(values: number[]): number[] {
  const largest = values.reduce((most, value) => Math.max(most, value), 0) || 1;
  const power = 10 ** Math.floor(Math.log10(largest / 4));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 4 >= largest) ?? 10);
  return Array.from({ length: Math.ceil(largest / step) + 1 }, (_, at) => Number((at * step).toPrecision(3)));
}

function scale(ticks: number[], from: number, to: number): (value: number) => number {
  return (value) => Math.round((from + (value / (ticks.at(-1) ?? 1)) * (to - from)) * 10) / 10;
}
