import {
  GstackError,
  listFolder,
  packageFile,
  type Role,
  readText,
  suggest,
  type TeamRoles,
} from '@gstack/core';
import { loadRole } from './load.ts';

/** A part stands alone on its line, so that a template quoted in a role is left as it is. */
const PART = /^\{\{([a-z-]+)\}\}$/gm;
export const COMMAND_TABLE = /^\{\{commands ([^}]+)\}\}$/gm;
const WORKFLOW = /^## Workflow\n[\s\S]*?(?=^## |(?![\s\S]))/m;

/** The role's body with the shared parts of roles/parts filled in. */
export function withParts({ name, file, body }: Role): string {
  return body.replace(PART, (_, part: string) => {
    const text = readText(packageFile('roles/parts', `${part}.md`));
    if (text) return text.replaceAll('\r\n', '\n').trim().replaceAll('{{role}}', name);
    const parts = listFolder(packageFile('roles/parts')).map((each) => each.slice(0, -'.md'.length));
    throw new GstackError('policy', `${file} uses {{${part}}}, which is not a shared part.`, {
      fix: suggest(part, parts),
    });
  });
}

/** Who the role is and how it judges, for a reviewer that runs no commands: all but its Workflow section. */
export function roleMethod(name: string, team: TeamRoles): string {
  const role = loadRole(name, team);
  return withParts({ ...role, body: role.body.replace(WORKFLOW, '').replace(COMMAND_TABLE, '') }).trim();
}
