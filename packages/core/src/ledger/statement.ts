import { isObject } from '../digest.ts';
import { idOf } from '../git/objects.ts';
import { SPRINTS_FOLDER } from '../paths.ts';
import type { LedgerRecord } from './record.ts';

const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
const PREDICATE_TYPE = 'urn:gstack:record:v1';

interface StatementSubject {
  name: string;
  digest: Record<string, string>;
}

/** What a record is about, and so what it is found by. A removed file is known by the blob that it had. */
export function subjectsOf(record: LedgerRecord): StatementSubject[] {
  if (record.type === 'run' || record.type === 'waiver' || record.type === 'plan')
    return [{ name: 'content', digest: { sha256: record.content } }];
  if (record.type === 'document') {
    return Object.entries(record.documents).flatMap(([name, gitBlob]) =>
      gitBlob ? [{ name: `${SPRINTS_FOLDER}/${record.sprint}/${name}.md`, digest: { gitBlob } }] : [],
    );
  }
  const steps = record.type === 'progress' ? [...record.steps, ...record.parts] : record.steps;
  return steps.map(({ path, from, to }) => ({ name: path, digest: { gitBlob: idOf(to || from) } }));
}

export function digestsOf(record: LedgerRecord): string[] {
  return subjectsOf(record).flatMap(({ digest }) => Object.values(digest));
}

export function writeStatement(record: LedgerRecord): Buffer {
  const statement = {
    _type: STATEMENT_TYPE,
    subject: subjectsOf(record),
    predicateType: PREDICATE_TYPE,
    predicate: record,
  };
  return Buffer.from(JSON.stringify(statement));
}

export function readStatement(statement: unknown): LedgerRecord | undefined {
  if (
    !isObject(statement) ||
    statement._type !== STATEMENT_TYPE ||
    statement.predicateType !== PREDICATE_TYPE
  ) {
    return undefined;
  }
  return isRecord(statement.predicate) ? statement.predicate : undefined;
}

// Checked by hand, since hooks cannot afford to load a schema library.
type Test = (value: unknown) => boolean;
const text: Test = (value) => typeof value === 'string';
const matching =
  (pattern: RegExp): Test =>
  (value) =>
    typeof value === 'string' && pattern.test(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);
const shaped =
  (fields: Record<string, Test>): Test =>
  (value) =>
    isObject(value) && Object.entries(fields).every(([key, test]) => test(value[key]));

const digest = matching(/^[0-9a-f]{64}$/);
const state = matching(/^(\d{6}:[0-9a-f]{40,64})?$/);
const how = matching(/^(self|independent|person)$/);
const steps = listOf(shaped({ path: text, from: state, to: state, how }));
const finding = shaped({ rule: text, severity: text, message: text, file: optional(text) });
const findings = listOf(finding);
const dismissed = listOf(shaped({ id: text, reason: text, finding }));
// These become paths, some before the signature is checked.
const name = matching(/^(?!\.\.?$)[^/\0]+$/);
const documents: Test = (value) =>
  isObject(value) &&
  Object.keys(value).every(name) &&
  Object.values(value).every(matching(/^([0-9a-f]{40,64})?$/));

const COMMON = shaped({
  check: text,
  definition: digest,
  time: text,
  turn: optional(Number.isInteger),
  result: text,
  summary: optional(text),
});
const BY_TYPE: Record<LedgerRecord['type'], Test> = {
  run: shaped({
    content: digest,
    findings: optional(findings),
    files: optional(listOf(text)),
    blobs: optional(listOf(text)),
  }),
  review: shaped({ result: matching(/^passed$/), how, steps, findings, dismissed }),
  progress: shaped({ steps, parts: steps, findings, dismissed }),
  document: shaped({
    how,
    sprint: name,
    wrote: name,
    documents,
    findings,
    dismissed,
  }),
  plan: shaped({ content: digest, plan: text, files: listOf(text) }),
  waiver: shaped({ content: digest, reason: text, expires: text }),
};

function isRecord(value: unknown): value is LedgerRecord {
  return (
    COMMON(value) &&
    Object.entries(BY_TYPE).some(([type, test]) => (value as LedgerRecord).type === type && test(value))
  );
}
