// The pull request's description.
import {
  type CheckVerdict,
  type Context,
  currentSprint,
  decode,
  diffTrees,
  documentId,
  escapeMarkdown,
  isSatisfied,
  isSprintDocument,
  placeOf,
  readBlobs,
  SPRINTS_FOLDER,
  type Verdict,
} from '@gstack/core';
import { findSection, sectionsOf } from '@gstack/sprint';
import type { Shipment } from './shipment.ts';
import { entriesOf } from './wording.ts';

const [START, END] = ['<!-- gstack ship: start -->', '<!-- gstack ship: end -->'];
// GitHub refuses a description of more than 65,536 characters, and escaping makes text longer.
const PART_LIMIT = 8000;

type Source = [document: string, heading: string];

/** For each part, what can supply it, best first. */
const SOURCES: Record<'what' | 'why' | 'how', Source[]> = {
  what: [
    ['design', 'Recommendation'],
    ['scope', 'Decisions'],
    ['architecture', 'Scope'],
  ],
  why: [
    ['design', 'Problem'],
    ['investigation', 'Symptom'],
  ],
  how: [
    ['architecture', 'Architecture'],
    ['investigation', 'Cause'],
    ['design', 'Approaches'],
  ],
};

interface Results {
  verdict: Verdict;
  version?: string;
  coverage?: string;
}

export function bodyOf(
  shipment: Shipment,
  context: Context,
  { verdict, version, coverage }: Results,
): string {
  const { repo, subject, base } = context;
  const documents = diffTrees(repo, base.tree, subject.tree, [`${SPRINTS_FOLDER}/`]).filter(
    ({ path, to }) => to && isSprintDocument(path, to),
  );
  const texts = sprintTexts(context);
  const part = (name: keyof typeof SOURCES) => shipment.notes[name] ?? firstSection(texts, SOURCES[name]);
  const changes = entriesOf(shipment.messages(context)).map((entry) => `- ${entry}`);
  const remarks = verdict.checks.flatMap(({ id, findings = [], dismissed = [] }) => [
    ...dismissed.map(
      ({ finding, reason }) => `${id}, dismissed: ${placeOf(finding)} ${finding.message} (${reason})`,
    ),
    ...findings.map((finding) => `${id}, ${finding.severity}: ${placeOf(finding)} ${finding.message}`),
  ]);
  const sections = {
    What: prose(
      [part('what'), changes.join('\n'), version ? `Version ${version}.` : ''].filter(Boolean).join('\n\n'),
    ),
    Why: prose(part('why')),
    How: prose(part('how')),
    Evidence: [evidenceTable(verdict), coverage && prose(`Coverage: ${coverage}`)]
      .filter(Boolean)
      .join('\n\n'),
    Findings: cut(remarks.map((remark) => `- ${escapeMarkdown(remark)}`)),
    Decisions: cut(documents.map(({ path }) => `- ${escapeMarkdown(path)}`)),
  };
  const written = Object.entries(sections).flatMap(([title, text]) =>
    text ? [`## ${title}\n\n${text}`] : [],
  );
  return [START, ...written, END].join('\n\n');
}

/** The current sprint's documents that can supply a part, by name. */
function sprintTexts(context: Context): Map<string, string> {
  const sprint = currentSprint(context)?.name;
  const names = new Set(Object.values(SOURCES).flatMap((sources) => sources.map(([name]) => name)));
  const found = [...names].flatMap((name) => {
    const id = sprint && documentId(context, sprint, name);
    return id ? [{ name, id }] : [];
  });
  const blobs = readBlobs(
    context.repo,
    found.map(({ id }) => id),
  );
  return new Map(found.map(({ name }, at) => [name, decode(blobs[at] ?? Buffer.alloc(0))]));
}

function firstSection(texts: Map<string, string>, sources: Source[]): string {
  return sources.map(([name, heading]) => sectionOf(texts.get(name) ?? '', heading)).find(Boolean) ?? '';
}

/** Replaces what ship wrote before, and keeps what people have written around it. */
export function withBody(existing: string, body: string): string {
  const start = existing.indexOf(START);
  const end = existing.indexOf(END, start);
  if (start < 0 || end < 0) return [existing.trimEnd(), body].filter(Boolean).join('\n\n');
  return existing.slice(0, start) + body + existing.slice(end + END.length);
}

function evidenceTable({ checks }: Verdict): string {
  if (checks.length === 0) return 'The merge gate requires no check.';
  const rows = checks.map((check) => {
    const cells = [check.id, resultOf(check), checkedBy(check), (check.reason ?? '').slice(0, 300)];
    return `| ${cells.map(escapeMarkdown).join(' | ')} |`;
  });
  return cut(['| Check | Result | By | Detail |', '| --- | --- | --- | --- |', ...rows]);
}

function resultOf(check: CheckVerdict): string {
  if (check.warn && !isSatisfied(check)) return `${check.state} (a warning)`;
  return check.state === 'skipped' ? 'not required' : check.state;
}

function checkedBy({ how, state, reads }: CheckVerdict): string {
  if (how) return how === 'person' ? 'a person' : `${how} review`;
  return !reads && (state === 'passed' || state === 'failed') ? 'gstack, locally' : '';
}

/** Paragraphs and list items stay what they are. All else is text. */
function prose(text: string): string {
  const lines = text.split(/\r?\n/).map((line) => {
    const [, bullet = '', rest = ''] = /^\s*([-*] |\d+\. )?(.*)/s.exec(line) ?? [];
    return bullet + escapeMarkdown(rest);
  });
  return cut(lines).trim();
}

function cut(lines: string[]): string {
  const text = lines.join('\n');
  return text.length > PART_LIMIT ? `${text.slice(0, PART_LIMIT).replace(/\n.*$/, '')}\n\n(cut short)` : text;
}

/** The text under a heading, without code blocks, which cannot be shown as prose. */
function sectionOf(markdown: string, heading: string): string {
  const [first, ...below] = findSection(sectionsOf(markdown), heading);
  const text = [first?.text.replace(/^.*(\n[=-]+$)?/m, ''), ...below.map((each) => each.text)].join('\n\n');
  const withoutCode = text.replace(/^(```|~~~)[\s\S]*?^\1.*$/gm, '');
  return withoutCode
    .replace(/^#+ /gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
