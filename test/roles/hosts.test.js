import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';

test('a host that takes no hooks gets the skills, in every clone', () => {
  const repo = machine().repo({ 'a.txt': '1' });
  expect(repo.gstack('init', '--yes', '--no-install', '--host', 'hermes').code).toBe(0);
  expect([repo.has('.agents/skills/review/SKILL.md'), repo.has('.claude')]).toEqual([true, false]);
  repo.commit();
  repo.git('clone', '-q', '.', '../clone');
  const clone = repo.at('../clone');
  clone.gstack('install');
  expect(clone.read('.agents/skills/qa/SKILL.md')).toContain('QA lead');
  expect(clone.git('status', '--short')).toBe('');
});
