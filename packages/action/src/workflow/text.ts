import { CHECK_NAME } from '../github/arrivals.ts';
import type { Source } from './source.ts';

export interface WorkflowParts {
  source: Source;
  trunks: string[];
  /** The project's own set-up steps. */
  setUp: string[];
  /** The steps that install reviewers, and the secrets that they read. */
  reviewerSteps: string[];
  secrets: string[];
  /** Spread the work over several runners. */
  matrix: boolean;
}

const HEADING = `# The merge gate. Make the check "${CHECK_NAME}" required on the trunk.`;
const CHECKOUT = `- uses: actions/checkout@v6
  with:
    fetch-depth: 0
    persist-credentials: false`;
const RESULTS = '${{ runner.temp }}/gstack-results';

export function isGenerated(workflow: string): boolean {
  return workflow.includes(HEADING);
}

export function workflowText(parts: WorkflowParts): string {
  const jobs = parts.matrix ? [planJob(parts), runJob(parts), reviewJob(parts)] : [runJob(parts)];
  return `${HEADING}
name: gstack

on:
  pull_request:
    # "edited" is the only event when a pull request is pointed at another base.
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:
  push:
    branches: ${JSON.stringify(parts.trunks).replaceAll('","', '", "')}

permissions: {}

concurrency:
  group: gstack-\${{ github.event_name }}-\${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
${indent([...jobs, verifyJob(parts)].join('\n\n'), 2)}
`;
}

function planJob(parts: WorkflowParts): string {
  const outputs = ['checks', 'reviews'].map((name) => `  ${name}: \${{ steps.plan.outputs.${name} }}`);
  return `# Lists the work. It runs none of the change's code, and has the key only to see whether there is one.
${job(
  'plan',
  ['outputs:', ...outputs],
  ['pull-requests: read', 'checks: read'],
  [parts.source.install, gstack(parts, ['mode: plan', 'shards: 4'], { id: 'plan', secrets: true })],
)}`;
}

function runJob(parts: WorkflowParts): string {
  const piece = parts.matrix ? ['piece: ${{ matrix.piece }}'] : [];
  return `# Runs the change's own code. Never give this job a secret or a token that can write.
${job(
  'run',
  parts.matrix ? matrixOver('checks') : [],
  ['pull-requests: read'],
  [
    parts.source.install,
    ...parts.setUp,
    gstack(parts, ['mode: run', ...piece]),
    upload(`gstack-results-${parts.matrix ? '${{ matrix.piece }}' : 'all'}`, RESULTS),
  ],
)}`;
}

function reviewJob(parts: WorkflowParts): string {
  return `# Reads the change, and runs none of it. The last job knows this one by its name.
${job(
  'review',
  matrixOver('reviews'),
  ['pull-requests: read'],
  [
    parts.source.install,
    ...parts.reviewerSteps,
    gstack(parts, ['mode: run', 'piece: ${{ matrix.piece }}'], { secrets: true }),
    upload('gstack-results-${{ matrix.piece }}', RESULTS),
  ],
)}`;
}

function verifyJob(parts: WorkflowParts): string {
  const needs = `needs: [${parts.matrix ? 'plan, run, review' : 'run'}]`;
  const always = ['# GitHub counts a skipped job as a success.', 'if: always()'];
  const download = `- uses: actions/download-artifact@v7
  with:
    pattern: gstack-results-*
    merge-multiple: true
    path: ${RESULTS}`;
  return `# Scans, reviews, decides and comments. Never add a step here that installs or runs the project.
${job(
  CHECK_NAME,
  [needs, ...always],
  ['pull-requests: write', 'checks: read', 'actions: write # To rerun a run that failed before an approval.'],
  [
    parts.source.install,
    ...parts.reviewerSteps,
    download,
    gstack(parts, ['mode: verify', 'needs: ${{ toJSON(needs) }}'], { secrets: true }),
    upload('gstack-report', '${{ runner.temp }}/gstack-report'),
  ],
)}`;
}

function job(name: string, settings: string[], permissions: string[], steps: (string | undefined)[]): string {
  const body = [
    ...settings,
    'runs-on: ubuntu-latest',
    mapping('permissions', ['contents: read', ...permissions]),
    mapping('steps', [CHECKOUT, ...steps.filter((step) => step !== undefined)]),
  ];
  return mapping(name, body);
}

function matrixOver(list: string): string[] {
  const matrix = mapping('matrix', [`piece: \${{ fromJSON(needs.plan.outputs.${list}) }}`]);
  return [
    'needs: [plan]',
    `if: needs.plan.outputs.${list} != '[]'`,
    mapping('strategy', ['fail-fast: false', matrix]),
  ];
}

function gstack(parts: WorkflowParts, inputs: string[], { id = '', secrets = false } = {}): string {
  const env = secrets ? parts.secrets.map((name) => `${name}: \${{ secrets.${name} }}`) : [];
  const rest = [id && `id: ${id}`, mapping('with', inputs), env.length > 0 && mapping('env', env)];
  return `- uses: ${parts.source.action}\n${indent(rest.filter(Boolean).join('\n'), 2)}`;
}

function upload(name: string, path: string): string {
  return `- uses: actions/upload-artifact@v6
  if: \${{ !cancelled() }}
  with:
    name: ${name}
    path: ${path}
    overwrite: true
    if-no-files-found: ignore`;
}

function mapping(key: string, lines: string[]): string {
  return `${key}:\n${indent(lines.join('\n'), 2)}`;
}

function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}
