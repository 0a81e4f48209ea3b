// GitHub Actions workflows that hand control to whoever opens an issue or a pull request.
import { isObject } from '@gstack/core';
import { isScalar, parseDocument, type Scalar, visit } from 'yaml';
import { type Hit, lineFinder, notScanned } from './source.ts';

const MOST_ALIASES = 10_000;
const EXPRESSION = /\$\{\{(.{1,500}?)\}\}/gs;
const EVENT_TEXT =
  /github\.head_ref|github\.event\.(?!inputs\.|repository\.)[\w.*[\]]*?\b(title|body|message|page_name|head_branch|display_title|head\.(ref|label|repo\.(default_branch|description))|(author|committer)\.(name|email))\b|toJSON\(github(\.event)?\)/i;
const ONLY_COMPARES = /^\s*!?(contains|startsWith|endsWith)\([^()]*\)\s*$|^[^|&]*[=!]=[^|&]*$/;
const TRIGGERS_WITH_SECRETS = ['pull_request_target', 'workflow_run', 'issue_comment'];
const FORK_CODE =
  /pull_request\.(head\.(sha|ref)|merge_commit_sha)|github\.head_ref|workflow_run\.head_(sha|branch)|refs\/pull\//;
const FETCHES_FORK = /gh pr checkout|git (checkout|switch)\b.*(\.head\.(sha|ref)|head_sha)/;
const SAME_REPOSITORY =
  /head(\.repo|_repository)\.full_name\s*==|workflow_run\.event\s*==\s*'push'|author_association/;

export function workflowHits(text: string, file: string): Hit[] {
  const document = parseDocument(text, { logLevel: 'silent' });
  const lineAt = lineFinder(text);
  const [error] = document.errors;
  if (error) return [notScanned(file, 'Not scanned as a workflow. It does not parse.', lineAt(error.pos[0]))];

  let workflow: unknown;
  try {
    workflow = document.toJS({ maxAliasCount: MOST_ALIASES });
  } catch {
    return [notScanned(file, 'Not scanned as a workflow. Its aliases lead nowhere, or multiply.')];
  }

  const hits: Hit[] = [];
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isScalar(value) || (key.value !== 'run' && key.value !== 'script')) return;
      const [start = 0, end] = value.range ?? [];
      for (const { 0: whole, 1: inner = '', index } of text.slice(start, end).matchAll(EXPRESSION)) {
        if (!EVENT_TEXT.test(inner) || ONLY_COMPARES.test(inner)) continue;
        hits.push({
          rule: 'workflow-injection',
          severity: 'high',
          message: 'Text that anyone can write is pasted into a script, which will run it.',
          file,
          line: lineAt(start + index),
          fix: 'Pass it through env:, and use the variable in quotes.',
          identity: whole,
        });
      }
    },
  });

  for (const path of forkCheckouts(workflow)) {
    const step = document.getIn(path, true) as Scalar | undefined;
    hits.push({
      rule: 'workflow-fork-code',
      severity: 'high',
      message: "This job has the repository's secrets, and checks out a fork's code and runs it.",
      file,
      line: lineAt(step?.range?.[0] ?? 0),
      fix: 'Use the pull_request trigger for anything that runs the code.',
      identity: String(path[1]),
    });
  }
  return hits;
}

const fieldsOf = (value: unknown) => (isObject(value) ? value : {});

/** The key path of each step that fetches a fork's code ahead of a step that runs something. */
function forkCheckouts(workflow: unknown): (string | number)[][] {
  const { on, jobs } = fieldsOf(workflow);
  const triggers = isObject(on) ? Object.keys(on) : [on].flat();
  if (!TRIGGERS_WITH_SECRETS.some((name) => triggers.includes(name))) return [];
  return Object.entries(fieldsOf(jobs)).flatMap(([name, written]) => {
    const job = fieldsOf(written);
    if (!Array.isArray(job.steps) || SAME_REPOSITORY.test(String(job.if))) return [];
    const steps = job.steps.map(fieldsOf);
    const at = steps.findIndex(
      ({ uses, run, with: inputs }) =>
        FETCHES_FORK.test(String(run)) ||
        (String(uses).startsWith('actions/checkout') && FORK_CODE.test(String(fieldsOf(inputs).ref))),
    );
    const runsIt = steps.slice(at).some(({ run, uses }) => run || String(uses).startsWith('./'));
    return at >= 0 && runsIt ? [['jobs', name, 'steps', at]] : [];
  });
}
