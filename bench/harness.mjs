// Times whole processes, with the cases of one table interleaved so that noise falls on all alike.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../test/support/sandbox.js';

/** Installs pinned peers under .tools/, once, and returns their node_modules. */
export function installPeers(name, specs) {
  const folder = join(PROJECT, '.tools', name);
  if (!existsSync(join(folder, 'node_modules/.package-lock.json'))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{"private":true}\n');
    execFileSync('npm', ['install', '--ignore-scripts', '--save-exact', ...specs], { cwd: folder });
  }
  return join(folder, 'node_modules');
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Takes `{ name: { prepare?, run } }`, prints a table and returns each median in ms. The first round warms up. */
export async function compare(title, cases, rounds = 15) {
  const names = Object.keys(cases);
  const times = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [at] of names.entries()) {
      const name = names[(at + round) % names.length];
      await cases[name].prepare?.(round);
      const start = performance.now();
      await cases[name].run(round);
      if (round > 0) times[name].push(performance.now() - start);
    }
  }
  console.log(`\n${title}: median (minimum) of ${rounds} runs`);
  for (const name of names) {
    const [middle, least] = [median(times[name]), Math.min(...times[name])];
    console.log(`  ${name.padEnd(48)} ${middle.toFixed(1).padStart(8)} ms (${least.toFixed(1)})`);
  }
  return Object.fromEntries(names.map((name) => [name, median(times[name])]));
}

/** Prints a measured figure beside its target. */
export function target(label, value, { atLeast = -Infinity, atMost = Infinity }) {
  const goal = atMost === Infinity ? `at least ${atLeast}` : `at most ${atMost}`;
  const verdict = value >= atLeast && value <= atMost ? 'met' : 'MISSED';
  console.log(`  ${label}: ${value.toFixed(2)} (target ${goal}: ${verdict})`);
}

/** A benchmark of a command that failed measures nothing. */
export function expectCode(result, code = 0) {
  if (result.code !== code) throw new Error(`Expected exit ${code}, got ${result.code}:\n${result.output}`);
  return result;
}
