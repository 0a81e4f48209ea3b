import { fence, listSome, printable } from '@gstack/core';
import type { Section } from '../documents/sections.ts';

/** Something that an earlier role or person wrote. */
export interface Input {
  heading: string;
  sections: Section[];
  /** Where the whole of it is: a path, or a command. */
  where: string;
}

export interface LeftOut {
  where: string;
  sections: string[];
}

/** What the heading, the fence and the note on what was left out can take, besides `heading` and `where`. */
const FRAME_BYTES = 260;
const LEAST_EXCERPT = 300;

export const bytesOf = (text: string) => Buffer.byteLength(text);

/** Shares the bytes evenly. What a small input does not need goes to the larger ones. */
export function fitInputs(inputs: Input[], budget: number): { blocks: string[]; leftOut: LeftOut[] } {
  const fitted = new Map<Input, ReturnType<typeof fit>>();
  const sizes = new Map(inputs.map((input) => [input, bytesOf(blockOf(input, input.sections))]));
  let room = budget;
  for (const input of inputs.toSorted((a, b) => (sizes.get(a) ?? 0) - (sizes.get(b) ?? 0))) {
    const result = fit(input, Math.floor(room / (inputs.length - fitted.size)) - 2);
    fitted.set(input, result);
    room -= bytesOf(result.block) + 2;
  }
  const results = inputs.flatMap((input) => fitted.get(input) ?? []);
  return {
    blocks: results.map(({ block }) => block),
    leftOut: results.flatMap(({ leftOut }) => leftOut ?? []),
  };
}

function fit(input: Input, share: number): { block: string; leftOut?: LeftOut } {
  const whole = blockOf(input, input.sections);
  if (bytesOf(whole) <= share) return { block: whole };

  // Whole sections first, so that one long table cannot push out the recommendation below it.
  let room =
    share - FRAME_BYTES - bytesOf(input.heading + input.where) - bytesOf(fence('', fenceRuns(input)));
  const kept = new Map<Section, Section>();
  for (const section of input.sections.toSorted((a, b) => a.text.length - b.text.length)) {
    const size = bytesOf(section.text) + 2;
    if (size <= room) kept.set(section, section);
    else if (room >= LEAST_EXCERPT)
      kept.set(section, { ...section, text: `${startOf(section.text, room - 8)}\n[..]` });
    room -= size;
  }
  const shown = input.sections.flatMap((section) => kept.get(section) ?? []);
  const sections = input.sections
    .filter((section) => kept.get(section) !== section)
    .map((section) => `${kept.has(section) ? 'the rest of ' : ''}${section.title || 'the text'}`);
  const names = listSome(
    sections.map((title) => startOf(printable(title), 36)),
    4,
  );
  const note = `Left out for size: ${names}. It is in ${input.where}`;
  return { block: `${blockOf(input, shown)}\n${note}`, leftOut: { where: input.where, sections } };
}

function blockOf({ heading }: Input, sections: Section[]): string {
  const text = sections.map((section) => section.text).join('\n\n');
  return text ? `## ${heading}\n${fence(text)}` : `## ${heading}`;
}

/** Both bars of a fence grow with the longest run of backticks inside it. */
function fenceRuns({ sections }: Input): string {
  const runs = sections.flatMap(({ text }) => text.match(/`{3,}/g) ?? []);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), '').repeat(2);
}

function startOf(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return text.slice(0, read);
}
