import * as z from 'zod';
import { GstackError } from '../errors.ts';
import { printable } from '../text.ts';
import { splitFrontmatter } from './frontmatter.ts';
import { parseWithProblems } from './problems.ts';
import { type RoleSource, roleNames, roleSource, type TeamRoles } from './role-files.ts';
import { listLocated, YamlFile } from './yaml.ts';

const WORDS = 'must be lower-case letters and digits, joined by single hyphens';
const name = z
  .string()
  .max(48)
  .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, WORDS);

const headerSchema = z.strictObject({
  name,
  description: z.string().trim().min(1, 'must not be empty').max(1024),
  stage: z.string().min(1).default('any'),
  /** Other names for the skill. */
  aliases: z.array(name).default([]),
  /** What its brief holds, most important first: `design`, one section as `architecture#Test plan`, or `findings`. */
  reads: z.array(z.string().regex(/^[a-z0-9]+(-[a-z0-9]+)*(#.+)?$/, WORDS)).default([]),
  /** The sprint's document that it writes. */
  writes: name.optional(),
  /** The headings that this document must have. */
  sections: z.array(z.string().trim().min(1)).default([]),
  /** What `submit` takes. Default: a document if it writes one, else findings. */
  answer: z.enum(['findings', 'document', 'none']).optional(),
});

export type RoleHeader = Required<Omit<z.output<typeof headerSchema>, 'writes'>> & { writes?: string };

export interface Role extends RoleHeader {
  /** What to call it in messages. */
  file: string;
  /** As written, with its `{{parts}}` not yet filled in. */
  body: string;
}

export function parseRole({ name, file, text }: RoleSource): Role {
  const { header, body } = splitFrontmatter(text);
  if (header === undefined) {
    throw new GstackError('policy', `${printable(file)} has no frontmatter.`, {
      fix: 'Start it with its name and description, as YAML between two lines of ---.',
    });
  }
  const yaml = new YamlFile(header);
  const { value, problems } = parseWithProblems(headerSchema, yaml.data ?? {});
  if (value && value.name !== name)
    problems.push({ path: ['name'], message: `must be "${name}", as the file is called` });
  if (value?.answer === 'document' && !value.writes)
    problems.push({ path: ['answer'], message: 'is a document, so "writes" must name it' });
  if (value?.writes && value.answer && value.answer !== 'document')
    problems.push({ path: ['writes'], message: 'needs "answer: document"' });

  const located =
    yaml.syntaxErrors.length > 0 ? yaml.syntaxErrors : problems.map((each) => yaml.locate(each));
  if (!value || located.length > 0) {
    throw new GstackError('policy', `A role cannot be used.\n${listLocated(printable(file), located)}`, {
      fix: `Correct the top of ${printable(file)}.`,
    });
  }
  return { ...value, answer: value.answer ?? (value.writes ? 'document' : 'findings'), file, body };
}

/** A broken role that no check uses is left out. It is reported to whoever asks for it, and closes no gate. */
export function roleHeaders(team: TeamRoles, used: string[]): RoleHeader[] {
  return roleNames(team).flatMap((name) => {
    try {
      const { file: _file, body: _body, ...header } = parseRole(roleSource(name, team));
      return [header];
    } catch (error) {
      if (error instanceof GstackError && !used.includes(name)) return [];
      throw error;
    }
  });
}
