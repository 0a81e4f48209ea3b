import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const COMMANDS_BETWEEN = 100;

let commands = 0;
let collectedAt = 0;

/**
 * Left alone, V8 lets garbage pile up to several times the live heap before it collects.
 * The flags cannot be set at the start: after any has changed, V8 refuses all cached code, Node's own included.
 */
export function keepHeapSmall(commandsRun: number): void {
  if (commands === 0) setFlagsFromString('--expose-gc --semi-space-growth-factor=1');
  commands += commandsRun;
  if (commands - collectedAt < COMMANDS_BETWEEN) return;
  collectedAt = commands;
  runInNewContext('gc()');
}
