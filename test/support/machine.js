import { onTestFinished } from 'vitest';
import { Sandbox } from './sandbox.js';

/** A sandbox that lasts as long as the current test. */
export function machine() {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  return sandbox;
}
