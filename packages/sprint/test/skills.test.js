import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { machine } from '../../../test/support/machine.js';
import {
  installSkills,
  loadRole,
  removeSkills,
  roleMethod,
  withoutProcessBlock,
  withProcessBlock,
} from '../src/index.ts';

const commands = async (name) => `- \`gstack ${name}\``;
const role = (name, body, extra = '') => `---\nname: ${name}\ndescription: Looks.\n${extra}---\n${body}\n`;

function place() {
  const sandbox = machine();
  vi.stubEnv('HOME', sandbox.env.HOME);
  const repo = sandbox.at('repo');
  repo.git('init', '-q');
  const folder = repo.path('.claude/skills');
  const skill = (name) => readFileSync(`${folder}/${name}/SKILL.md`, 'utf8');
  const install = (options) => installSkills(folder, { commands, ...options });
  return { repo, folder, skill, install, home: sandbox.at('home') };
}

afterEach(() => vi.unstubAllEnvs());

describe('installing skills', () => {
  test('git ignores them, a second install changes nothing, and removal leaves nothing', async () => {
    const { repo, folder, skill, install } = place();
    const { names } = await install();
    expect(skill('review')).toContain('`.gstack/bin/gstack brief review`');
    expect(repo.git('status', '--porcelain')).toBe('');
    expect((await install()).changed).toBe(0);
    expect(removeSkills(folder).sort()).toEqual(names.sort());
    expect(existsSync(folder)).toBe(false);
  });

  test.each([
    ['a skill', ({ repo }) => repo.write({ '.claude/skills/review/SKILL.md': 'mine' })],
    ['a slash command', ({ repo }) => repo.write({ '.claude/commands/review.md': 'mine' })],
    ['a personal skill', ({ home }) => home.write({ '.claude/skills/review/SKILL.md': 'mine' })],
    [
      'a broken link',
      ({ repo, folder }) =>
        symlinkSync('nowhere', `${repo.write({ '.claude/skills/a': '' }) && folder}/review`),
    ],
  ])('a name that %s has taken gets the prefix, also where other skills name it', async (_, take) => {
    const here = place();
    take(here);
    const { taken } = await here.install({ team: { lead: role('lead', 'Then use `/review`.') } });
    expect(taken).toEqual([{ role: 'review', name: 'gstack-review' }]);
    expect(here.skill('gstack-review')).toContain('name: gstack-review\n');
    expect(here.skill('lead')).toContain('`/gstack-review`');
  });

  test('an edited skill is neither overwritten nor removed', async () => {
    const { repo, folder, skill, install } = place();
    await install();
    const edited = skill('review').replace('staff engineer', 'principal');
    repo.write({ '.claude/skills/review/SKILL.md': edited });
    await install();
    removeSkills(folder);
    expect(skill('review')).toBe(edited);
  });

  test('a new prefix renames them all', async () => {
    const { folder, skill, install } = place();
    await install();
    await install({ prefix: 'gs-' });
    expect(skill('gs-review')).toContain('brief review');
    expect(existsSync(`${folder}/review`)).toBe(false);
  });

  test('a broken role changes nothing', async () => {
    const { folder, install } = place();
    await expect(install({ team: { zoo: role('zoo', '{{aks}}') } })).rejects.toThrow('{{aks}}');
    expect(existsSync(folder)).toBe(false);
  });
});

describe('roles', () => {
  test("a team's file replaces the built-in one, whatever its line endings", () => {
    const text = role('review', 'Be brief.\n\n## Workflow\n\nRun it.\n\n## Taste\n\nPlain.');
    const method = roleMethod('review', { review: text.replaceAll('\n', '\r\n') });
    expect(method).toBe('Be brief.\n\n## Taste\n\nPlain.');
  });

  test('a mistake is reported with its line', () => {
    expect(() => loadRole('legal', { legal: role('legal', 'Read.', 'raeds: [design]\n') })).toThrow(
      '.gstack/roles/legal.md:4:1: raeds is not a known key. Did you mean "reads"?',
    );
  });
});

test('the process block is added once, and comes out leaving the file as it was', () => {
  const file = fc.tuple(
    fc.array(fc.stringMatching(/^[a-z#]+$/), { minLength: 1 }),
    fc.constantFrom('\n', '\r\n'),
  );
  fc.assert(
    fc.property(file, ([lines, newline]) => {
      const text = lines.join(newline) + newline;
      const added = withProcessBlock(text, 'AGENTS.md');
      expect(withProcessBlock(added, 'AGENTS.md')).toBe(added);
      expect(withoutProcessBlock(added)).toBe(text);
    }),
    { seed: 1 },
  );
  expect(withoutProcessBlock(withProcessBlock(undefined, 'AGENTS.md'))).toBeUndefined();
});
