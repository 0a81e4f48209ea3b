// The marked block in CLAUDE.md, AGENTS.md or GEMINI.md. It is tracked, so it is the same in every clone.
import { GstackError, LAUNCHER_FILE } from '@gstack/core';

const START = '<!-- gstack:start -->';
const END = '<!-- gstack:end -->';
const BLOCK = new RegExp(`${START}(?:(?!${START})[\\s\\S])*?${END}`);

function block(prefix: string): string {
  const skills = (...names: string[]) => names.map((name) => `\`/${prefix}${name}\``).join(', ');
  return `${START}

## Process

Commits, pushes, merges and deploys here pass the gates in \`gstack.yml\`.

- \`${LAUNCHER_FILE} status\`, from the top of the repository, shows the stage and the next command.
- Use the skill for the stage: think ${skills('office-hours')}; plan ${skills('autoplan')}; debug ${skills('investigate')};
  review ${skills('review')}; test ${skills('qa', 'cso')}; ship ${skills('ship')}; reflect ${skills('retro')}.
  A name that was taken has \`gstack-\` before it. If they are missing, run \`${LAUNCHER_FILE} install\`.
- A refusal prints the command that clears it. Run that. Never skip a hook, edit the ledger or loosen the policy to get past it.
- Approvals and waivers are a person's to give. Ask.
- Commit \`.gstack/sprints/\` and \`.gstack/ledger/\` with the work.

${END}`;
}

export function hasProcessBlock(text: string | undefined): boolean {
  return BLOCK.test(text ?? '');
}

/** The file's text with the current block, in the file's own line endings. */
export function withProcessBlock(text: string | undefined, file: string, prefix = ''): string {
  const before = text ?? '';
  const newline = before.includes('\r\n') ? '\r\n' : '\n';
  const ours = block(prefix).replaceAll('\n', newline);
  // The project's formatter may have wrapped the lines, or chosen another bullet.
  const words = (markdown: string) => markdown.replace(/[\s*-]+/g, ' ');
  if (BLOCK.test(before)) return before.replace(BLOCK, (old) => (words(old) === words(ours) ? old : ours));
  if (before.includes(START) || before.includes(END)) {
    throw new GstackError('input', `${file} has only half of gstack's marked block.`, {
      fix: `Remove the ${before.includes(START) ? START : END} line from it.`,
    });
  }
  const gap = before === '' ? '' : newline.repeat(before.endsWith('\n') ? 1 : 2);
  return before + gap + ours + newline;
}

/** The text without the block, or undefined when nothing else was in the file. */
export function withoutProcessBlock(text: string): string | undefined {
  const rest = text.replace(new RegExp(`(?:(?<=\\n)\\r?\\n)?${BLOCK.source}(?:\\r?\\n)?`), '');
  return rest !== text && rest.trim() === '' ? undefined : rest;
}
