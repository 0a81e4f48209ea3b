import { defaultLoaders } from 'cosmiconfig';
import * as z from 'zod';
import { GstackError, messageOf } from '../errors.ts';
import { describePath, parseWithProblems } from '../policy/problems.ts';
import { reviewersSchema } from './reviewer-schema.ts';

const settingsSchema = z.strictObject({
  browser: z.string().optional().describe('Path of the Chrome, Chromium or Edge program to use.'),
  key: z.string().optional().describe("Path of this machine's signing key."),
  reviewer: z.string().optional().describe('Who reviews, where the policy names nobody.'),
  secondOpinion: z.string().optional().describe('Who is asked by run --second-opinion.'),
  reviewers: reviewersSchema.optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** With cosmiconfig's YAML loader alone: its search and `$import` can run a repository's code. */
export function parseSettings(path: string, text: string): Settings {
  const fix = `Correct or delete ${path}`;
  let data: unknown;
  try {
    data = defaultLoaders['.yml'](path, text);
  } catch (cause) {
    // The rest of the message quotes the file, where someone may have pasted a key.
    const why = messageOf(cause).split('\n').slice(0, 2).join(' ');
    throw new GstackError('input', text.includes('\0') ? `${path} is not UTF-8 text.` : why, { fix });
  }
  const { value, problems } = parseWithProblems(settingsSchema, data ?? {});
  if (value) return value;
  const lines = problems.map((each) => `${path}: ${describePath(each.path) || 'The file'} ${each.message}`);
  throw new GstackError('input', lines.join('\n'), { fix });
}
