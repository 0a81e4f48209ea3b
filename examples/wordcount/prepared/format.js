import { html } from './html.js';
import { table } from './table.js';

const FORMATS = new Map(Object.entries({ table, html }));

export function format(name, pairs) {
  if (!FORMATS.has(name)) throw new Error(`Choose from: ${[...FORMATS.keys()].join(', ')}`);
  return FORMATS.get(name)(pairs);
}
