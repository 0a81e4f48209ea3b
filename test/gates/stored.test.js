// What users have stored must open in every later release. Never edit these fixtures: add a folder for a new format.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';

const FIXTURES = join(import.meta.dirname, 'fixtures');

test.each(readdirSync(FIXTURES))(
  'the policy, signers, records and plans of %s still open the merge gate',
  (version) => {
    const repo = machine().repo();
    const [base] = ['base', 'change'].map((part) => {
      cpSync(join(FIXTURES, version, part), repo.dir, { recursive: true });
      return repo.commit();
    });
    expect(repo.gstack('ledger', 'verify', '--json').json()).toMatchObject({ valid: true, records: 6 });
    expect(repo.gstack('next').stdout).toContain('Every phase is finished.');
    const { open, checks } = repo.gstack('ci', '--base', base, '--json').json();
    const passed = checks.filter(({ state }) => state === 'passed').map(({ id }) => id);
    expect([open, passed]).toEqual([true, ['lint', 'review', 'sign-off', 'contracts', 'assert:1']]);
  },
);
