import { GstackError, messageOf } from '@gstack/core';
import { parseStep, type Step } from './parse.ts';

const EXAMPLE = `echo '[["goto","localhost:3000"],["snapshot","-i"]]' | gstack browse chain`;

/** An argument array from JSON, where a number may stand for its digits. */
export function wordsOf(value: unknown): string[] | undefined {
  const isWord = (word: unknown) => typeof word === 'string' || typeof word === 'number';
  return Array.isArray(value) && value.every(isWord) ? value.map(String) : undefined;
}

/** Checks every step before any runs, so that a typing mistake cannot leave a flow half done. */
export function parseChain(text: string): Step[] {
  const refuse = (message: string) => new GstackError('input', message, { fix: EXAMPLE });
  let steps: unknown;
  try {
    steps = JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a password.
    throw refuse(text.trim() ? 'The chain is not valid JSON.' : 'The chain is empty. It comes on stdin.');
  }
  if (!Array.isArray(steps) || steps.length === 0) throw refuse('A chain is an array of one or more steps.');
  return steps.map((value, at) => {
    try {
      const words = wordsOf(value);
      if (!words) throw new Error('A step is an array of strings.');
      const step = parseStep(words);
      if (['chain', 'restart', 'stop'].includes(step.name))
        throw new Error(`${step.name} cannot be in a chain.`);
      if (step.flags.session) throw new Error('--session goes on the chain itself.');
      return step;
    } catch (error) {
      throw refuse(`Step ${at + 1}: ${messageOf(error)} Nothing was run.`);
    }
  });
}
