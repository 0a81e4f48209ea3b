import { isatty } from 'node:tty';
import { currentActor, GstackError } from '@gstack/core';

/** Approvals and waivers are a person's word. */
export function requirePerson(command: string): void {
  const fix = `A person has to run ${command} in their own terminal.`;
  if (currentActor() === 'agent') throw new GstackError('usage', `An agent may not run ${command}.`, { fix });
  if (!isatty(0)) throw new GstackError('usage', `${command} needs a terminal.`, { fix });
}
