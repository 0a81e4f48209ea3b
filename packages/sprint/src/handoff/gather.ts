// What a role is handed besides the change: earlier roles' documents and findings, and the team's lessons.
import {
  type Context,
  currentSprint,
  decode,
  documentId,
  documentPath,
  documentsRead,
  explainFinding,
  FINDINGS_INPUT,
  openFindings,
  printable,
  type RoleHeader,
  readBlobs,
} from '@gstack/core';
import { findSection, sectionsOf } from '../documents/sections.ts';
import { lessonsFor, readLessons } from '../memory/lessons.ts';
import type { Input } from './fit.ts';

export interface Handoff {
  sprint: string | undefined;
  inputs: Input[];
  /** The paths of the documents among them. */
  documents: string[];
  /** What the role reads and nobody has written, with the role that writes it. */
  missing: { document: string; role?: string }[];
}

const PATH_LIKE = /[\w@.-]+(?:[/.][\w@-]+)+/g;

export function gatherHandoff(context: Context, role: RoleHeader | undefined, asked?: string): Handoff {
  const read = role ? documentsRead(role) : [];
  // A role's own earlier document comes too, so that it can revise or resume.
  const names = [...new Set([...read, ...(role?.writes ? [role.writes] : [])])];
  const sprint = asked ?? (names.length > 0 ? currentSprint(context)?.name : undefined);
  const present = names.flatMap((name) => {
    const id = sprint && documentId(context, sprint, name);
    return id ? [{ name, id, path: documentPath(sprint, name) }] : [];
  });
  const texts = readBlobs(
    context.repo,
    present.map(({ id }) => id),
  ).map((bytes) => decode(bytes ?? Buffer.alloc(0)));

  const documents = present.map(({ name, path }, at): Input => {
    const all = sectionsOf(texts[at] ?? '');
    const titles = (role?.reads ?? []).flatMap((input) =>
      input.startsWith(`${name}#`) ? input.slice(name.length + 1) : [],
    );
    const chosen = titles.flatMap((title) => findSection(all, title));
    const where = printable(path);
    const part = chosen.length > 0 ? `: ${titles.join(', ')}, from ${where}` : `, from ${where}`;
    return { heading: `${name}${part}`, sections: chosen.length > 0 ? chosen : all, where };
  });
  const mentioned = role?.writes ? texts.flatMap((text) => text.match(PATH_LIKE) ?? []) : [];
  return {
    sprint,
    inputs: [
      ...documents,
      ...(role?.reads.includes(FINDINGS_INPUT) ? findingsInput(context, role) : []),
      ...lessonsInput(context, [...new Set([...context.files.map(({ path }) => path), ...mentioned])]),
    ],
    documents: present.map(({ path }) => path),
    missing: read
      .filter((name) => !present.some((each) => each.name === name))
      .map((document) => ({
        document,
        role: context.policy.roles.find(({ writes }) => writes === document)?.name,
      })),
  };
}

export function missingLines({ missing }: Handoff): string[] {
  return missing.map(({ document, role }) => {
    const maker = role ? `the ${role} role writes it` : 'no role writes it';
    return `There is no ${document}.md: ${maker}. You can go on without it.`;
  });
}

function findingsInput(context: Context, role: RoleHeader): Input[] {
  const others = context.policy.checks.filter((check) => check.kind === 'role' && check.role !== role.name);
  const open = others.flatMap((check) =>
    openFindings(context, check).map((finding) => `${check.id}, open: ${explainFinding(finding)}`),
  );
  const remarks = context.shared.withWaiting.recent().flatMap((entry) => {
    const { record } = entry;
    if (record?.type !== 'review' && record?.type !== 'document') return [];
    const lines = [
      ...record.findings.map((finding) => `${record.check}: ${explainFinding(finding)}`),
      ...record.dismissed.map(
        ({ finding, reason }) =>
          `${record.check}, dismissed: ${explainFinding(finding)} (${printable(reason)})`,
      ),
    ];
    return lines.length > 0 && entry.verify().trusted ? lines : [];
  });
  return listInput(
    'What earlier reviews found',
    [...open, ...remarks],
    context.repo.command('ledger log --json'),
  );
}

function lessonsInput({ repo }: Context, paths: string[]): Input[] {
  const lines = lessonsFor(readLessons(repo), paths).map(({ text, files }) =>
    printable(`${text}${files.length > 0 ? ` (${files.join(', ')})` : ''}`),
  );
  return listInput('Lessons from earlier work', lines, repo.command('learn search'));
}

function listInput(heading: string, lines: string[], command: string): Input[] {
  const text = [...new Set(lines)].map((line) => `- ${line}`).join('\n');
  return text
    ? [{ heading, sections: [{ title: 'the list', level: 0, text }], where: `the output of \`${command}\`` }]
    : [];
}
