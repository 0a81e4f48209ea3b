import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { CLI, PROJECT } from '../support/sandbox.js';

export const PLANNED = {
  stages: {
    think: { design: { role: 'office-hours' } },
    plan: { architecture: { role: 'plan-eng-review', needs: ['design'] } },
  },
  gates: { commit: { require: ['design', 'architecture'] } },
};

/** A document with all of a built-in role's sections, any of them replaced. */
export function documentOf(role, bodies = {}) {
  const { sections } = parse(readFileSync(`${PROJECT}/roles/${role}.md`, 'utf8').split('---\n')[1]);
  return sections
    .map((title) => `## ${title}\n\n${bodies[title] ?? `The ${role} on ${title}.`}\n`)
    .join('\n');
}

export function briefOf(repo, role, ...args) {
  const result = repo.gstack('brief', role, '--json', ...args);
  if (result.code !== 0) throw new Error(result.output);
  return result.json();
}

export function submitText(repo, role, input, ...args) {
  return repo.run([process.execPath, CLI, 'submit', role, '-', ...args], { input });
}

/** Does what the role's skill says: brief, write the file, submit. Gives the file's path. */
export function play(repo, role, bodies, ...args) {
  const { ticket, writes } = briefOf(repo, role, ...args);
  const result = repo.write({ [writes]: documentOf(role, bodies) }).submit({ ticket }, role);
  if (result.code !== 0) throw new Error(result.output);
  return writes;
}

export function plan(repo) {
  return { design: play(repo, 'office-hours'), architecture: play(repo, 'plan-eng-review') };
}

export function append(repo, path, text = 'One more thing.\n') {
  return repo.write({ [path]: repo.read(path) + text });
}
