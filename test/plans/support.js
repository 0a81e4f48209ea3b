import { stringify } from 'yaml';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';

export const planPath = (id, kind = 'PLAN') => `.planning/phases/${id.split('-')[0]}-work/${id}-${kind}.md`;

/** One plan's file. By default it edits `src/ID.js`, and its truth is that the file says "done". */
export function plan(id, fields = {}) {
  const [phase, number] = id.split('-');
  const truths = [{ truth: 'It is done', run: `grep -q done src/${id}.js` }];
  const header = {
    phase,
    plan: number,
    title: `Plan ${id}`,
    files_modified: [`src/${id}.js`],
    must_haves: { truths },
    ...fields,
  };
  return { [planPath(id)]: `---\n${stringify(header)}---\n\nThe steps of ${id}.\n` };
}

export const ENFORCED = {
  stages: { test: { plan: { uses: 'plan' } } },
  gates: { merge: { require: ['plan'] } },
};

export function planned(...files) {
  return project(machine(), ENFORCED, Object.assign({}, ...files));
}

export function commitFor(repo, id, files) {
  return repo.commit(files, `work\n\nGstack-Plan: ${id}`);
}

export function summary(id, text = `Built src/${id}.js.`, header = 'provides: [the work]') {
  return { [planPath(id, 'SUMMARY')]: `---\n${header}\n---\n\n# Summary\n\n${text}\n` };
}

/** Takes a plan from its start to the commit after its finish. */
export function carryOut(repo, id, files = { [`src/${id}.js`]: 'done\n' }) {
  repo.gstack('plan', 'start', id);
  commitFor(repo, id, files);
  repo.write(summary(id, `Built ${Object.keys(files).join(' and ')}.`)).gstack('plan', 'verify');
  const finished = repo.gstack('plan', 'finish', '--json');
  if (finished.code !== 0) throw new Error(finished.output);
  repo.sh(finished.json().next);
  return repo;
}
