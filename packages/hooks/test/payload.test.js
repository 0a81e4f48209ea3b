// What a host sends is read, or refused as input. No file that a patch touches goes unseen.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz, mangled, misshapen } from '../../../test/support/fuzz.js';
import { patchedFiles } from '../src/guards/patch.ts';
import { HOSTS } from '../src/hosts/table.ts';
import { readPayload } from '../src/shim/payload.ts';

const SHELL = {
  cwd: '/p',
  session_id: 's',
  tool_name: 'Bash',
  tool_input: { command: 'git push', workdir: 'a' },
};
const EDIT = { cwd: '/p', hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: 'a' } };
const host = fc.constantFrom(...HOSTS);

test('a damaged payload is read into one shape, or refused as input', () => {
  const damaged = [SHELL, EDIT].flatMap((each) => [
    mangled(JSON.stringify(each)),
    misshapen(each).map(JSON.stringify),
  ]);
  const property = fc.property(host, fc.oneof(fc.json(), ...damaged), (each, text) => {
    try {
      const { cwd, session, edits, shell = {} } = readPayload(each, text);
      expect(
        [cwd, session, ...edits, ...Object.values(shell)].every((value) => typeof value === 'string'),
      ).toBe(true);
    } catch (error) {
      expect(error.code).toBe('input');
    }
  });
  fc.assert(property, fuzz(2000));
});

test("no other field hides a shell tool's line", () => {
  const property = fc.property(host, misshapen(SHELL), (each, payload) => {
    fc.pre(payload.tool_name === 'Bash' && payload.tool_input?.command === 'git push');
    expect(readPayload(each, JSON.stringify(payload)).shell.line).toBe('git push');
  });
  fc.assert(property, fuzz());
});

test('every file of a patch is seen, whatever its lines hold', () => {
  const name = fc.stringMatching(/^[\w.é-]([\w.é /-]{0,12}\w)?$/);
  const body = fc.array(fc.oneof(fc.string(), fc.constantFrom('++ b/x', '@@', '*** End Patch')));
  const files = fc.array(fc.tuple(name, body), { minLength: 1 });
  const forms = [
    (path) => [`--- a/${path}`, `+++ b/${path}\t2027-01-01`, '@@ -0,0 +1 @@'],
    (path) => ['*** Begin Patch', `*** Add File: ${path}`],
  ];
  const property = fc.property(
    files,
    fc.constantFrom(...forms),
    fc.constantFrom('\n', '\r\n'),
    (all, header, end) => {
      const patch = all.flatMap(([path, lines]) => [...header(path), ...lines.map((line) => `+${line}`)]);
      expect(patchedFiles(patch.join(end))).toEqual(expect.arrayContaining(all.map(([path]) => path)));
    },
  );
  fc.assert(property, fuzz());
});
