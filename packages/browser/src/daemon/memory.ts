import { setFlagsFromString } from 'node:v8';

/**
 * Left alone, V8 lets garbage pile up to several times the live heap before it collects.
 * Call it once the browser is up: after any flag has changed, V8 refuses all cached code, Node's own included.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=10');
  setFlagsFromString('--semi-space-growth-factor=1');
}
