import { GstackError, listLocated, parseWithProblems, YamlFile } from '@gstack/core';
import * as z from 'zod';

const name = z
  .string()
  .max(48)
  .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, 'must be lower-case letters and digits, joined by single hyphens');

const headerSchema = z.strictObject({
  name,
  description: z.string().trim().min(1, 'must not be empty').max(1024),
  stage: z.string().min(1).default('any'),
  /** Other names for the skill. */
  aliases: z.array(name).default([]),
  /** The sprint's documents that its brief holds, most important first. */
  reads: z.array(name).default([]),
  /** The sprint's document that it writes. */
  writes: name.optional(),
  /** The headings that this document must have. */
  sections: z.array(z.string().trim().min(1)).default([]),
  /** What `submit` takes. Default: a document if it writes one, else findings. */
  answer: z.enum(['findings', 'document', 'none']).optional(),
});

export type RoleHeader = Required<Omit<z.output<typeof headerSchema>, 'writes'>> & { writes?: string };

/** `file` names the role in messages, and `expected` is the name that the file gives it. */
export function parseHeader(file: string, expected: string, header: string): RoleHeader {
  const yaml = new YamlFile(header);
  const { value, problems } = parseWithProblems(headerSchema, yaml.data ?? {});
  if (value && value.name !== expected)
    problems.push({ path: ['name'], message: `must be "${expected}", as the file is called` });
  if (value?.answer === 'document' && !value.writes)
    problems.push({ path: ['answer'], message: 'is a document, so "writes" must name it' });
  if (value?.writes && value.answer && value.answer !== 'document')
    problems.push({ path: ['writes'], message: 'needs "answer: document"' });

  const located =
    yaml.syntaxErrors.length > 0 ? yaml.syntaxErrors : problems.map((each) => yaml.locate(each));
  if (!value || located.length > 0) {
    throw new GstackError('policy', `The role is not valid.\n${listLocated(file, located)}`, {
      fix: `Correct the top of ${file}.`,
    });
  }
  return { ...value, answer: value.answer ?? (value.writes ? 'document' : 'findings') };
}
