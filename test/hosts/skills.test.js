import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { play } from '../roles/support.js';
import { installed } from '../shim/installed.js';
import { machine } from '../support/machine.js';
import { REVIEWED } from '../support/project.js';
import { runAgent } from './support/rig.js';

// How each client's model asks for a skill.
const OPEN = {
  claude: { tool: 'Skill', input: { skill: 'review' } },
  codex: { shell: 'cat .agents/skills/review/SKILL.md' },
  gemini: { tool: 'activate_skill', input: { name: 'review' } },
};

test.each(Object.keys(OPEN))('%s finds the skills, and is told where the work stands', async (name) => {
  const repo = installed(machine(), REVIEWED, { hosts: name });
  play(repo, 'office-hours');
  const folder = name === 'claude' ? '.claude/skills' : '.agents/skills';
  const session = await runAgent(name, repo, [OPEN[name]]);
  expect(session.code, session.output).toBe(0);

  const first = JSON.stringify(session.requests[0]);
  const skills = readdirSync(repo.path(folder));
  expect(skills).toContain('plan-eng-review');
  expect(skills.filter((skill) => !new RegExp(`(- |<name>)${skill}\\b(?!-)`).test(first))).toEqual([]);
  expect(first).toContain('Approvals and waivers are a person');
  expect(first).toContain('Next: .gstack/bin/gstack brief plan-eng-review');
  expect(JSON.stringify(session.requests.at(-1))).toContain('staff engineer who will be on call');
});
