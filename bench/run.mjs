// `npm run bench` runs every benchmark; `npm run bench -- gates browse` runs those named.
import { readdirSync } from 'node:fs';

const SUFFIX = '.bench.mjs';
const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const wanted = process.argv.slice(2);
const unknown = wanted.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is called ${unknown.join(', ')}. Choose from: ${all.join(', ')}.`);
  process.exit(2);
}
for (const name of wanted.length > 0 ? wanted : all) await import(`./${name}${SUFFIX}`);
