// What gstack parses itself: no input may crash it, hang it, or pass when it should not.
import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzz, mangled } from '../../../test/support/fuzz.js';
import {
  folderInScope,
  GstackError,
  inScope,
  isTrustedFor,
  openEnvelope,
  parsePolicy,
  parsePushedRefs,
  parseRawDiff,
  parseRole,
  parseSigners,
  preAuthEncoding,
  sealEnvelope,
  signerLine,
  splitFrontmatter,
  verifyEnvelope,
} from '../src/index.ts';
import { encodePublicKey, signSsh, verifySsh } from '../src/ledger/sshsig.ts';
import { keptAnchor, startsOf } from '../src/review/anchor.ts';
import { EdgeLog } from '../src/system/log.ts';

const { privateKey } = generateKeyPairSync('ed25519');
const publicKey = encodePublicKey(Buffer.from(privateKey.export({ format: 'jwk' }).x, 'base64url'));
const signer = {
  publicKey,
  sign: (message, namespace) => signSsh(message, namespace, privateKey, publicKey),
};
const trust = { signers: [], ownKey: publicKey };
const record = {
  type: 'run',
  result: 'failed',
  check: 'lint',
  definition: 'a'.repeat(64),
  content: 'b'.repeat(64),
  time: '2027-01-01T00:00:00Z',
  actor: 'person',
  durationMs: 1,
};

describe('records', () => {
  test("DSSE's published vector", () => {
    expect(preAuthEncoding(Buffer.from('hello world'), 'http://example.com/HelloWorld').toString()).toBe(
      'DSSEv1 29 http://example.com/HelloWorld 11 hello world',
    );
  });

  test('any text survives signing', () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (summary) => {
      const envelope = openEnvelope(Buffer.from(sealEnvelope({ ...record, summary }, [signer])));
      expect([envelope.record.summary, verifyEnvelope(envelope, trust).trusted]).toEqual([summary, true]);
    });
    fc.assert(property, fuzz(100));
  });

  test('a damaged record is never trusted as anything but what was signed', () => {
    const line = sealEnvelope(record, [signer]);
    const { payload, ...rest } = JSON.parse(line);
    const resealed = mangled(atob(payload)).map((text) =>
      JSON.stringify({ payloadType: rest.payloadType, payload: btoa(text), signatures: rest.signatures }),
    );
    const property = fc.property(fc.oneof(mangled(line), resealed, fc.json()), (text) => {
      const envelope = openEnvelope(Buffer.from(text));
      expect(envelope && verifyEnvelope(envelope, trust).trusted ? envelope.record : record).toEqual(record);
    });
    fc.assert(property, fuzz(2000));
  });

  test('a signature of nothing but space is refused, and does not hang', () => {
    const armoured = `-----BEGIN SSH SIGNATURE-----${' '.repeat(3_000_000)}`;
    expect(verifySsh(Buffer.from('one'), 'ns', armoured)).toBeUndefined();
  });

  test('a damaged signature never vouches for another message', () => {
    const [, body] = signer.sign(Buffer.from('one'), 'ns').split('-----\n');
    const property = fc.property(mangled(atob(body.split('-')[0])), (bytes) => {
      const armoured = `-----BEGIN SSH SIGNATURE-----\n${btoa(bytes)}\n-----END SSH SIGNATURE-----\n`;
      expect(verifySsh(Buffer.from('two'), 'ns', armoured)).toBeUndefined();
    });
    fc.assert(property, fuzz(200));
  });
});

describe('signers', () => {
  const key = `ssh-ed25519 ${publicKey}`;

  test.each([
    [`a@example.com ${key} a comment`, true],
    [`\t"a@example.com"\tNamespaces="git,gstack-*"  ${key}\r`, true],
    [`a@example.com namespaces="git" ${key}`, false],
    [`a@example.com namespaces="*,!gstack-record" ${key}`, false],
    [`a@example.com valid-before="20200101" ${key}`, false],
    [`a@example.com valid-after="20200101Z",valid-before="99990101" ${key}`, true],
    [`a@example.com valid-before="soon" ${key}`, false],
    [`a@example.com cert-authority ${key}`, false],
    [`# a@example.com ${key}`, false],
    [key, false],
    [`a@example.com ${key.slice(0, -4)}`, false],
  ])('line %# is trusted for records: %j', (line, trusted) => {
    expect(parseSigners(line).entries.some((entry) => isTrustedFor(entry, 'gstack-record'))).toBe(trusted);
  });

  test('a damaged line lists no key that it does not hold', () => {
    const property = fc.property(
      mangled(signerLine('a@example.com', publicKey, ['gstack-record'])),
      (text) => {
        for (const entry of parseSigners(text).entries)
          expect([text.includes(entry.publicKey), typeof isTrustedFor(entry, 'gstack-approval')]).toEqual([
            true,
            'boolean',
          ]);
      },
    );
    fc.assert(property, fuzz(1000));
  });
});

describe("git's output", () => {
  test('a raw diff gives back any file name', () => {
    const name = fc.string({ minLength: 1, unit: 'binary' }).filter((text) => !text.includes('\0'));
    const property = fc.property(fc.array(fc.oneof(name, fc.constant(':100644'))), (names) => {
      const fields = names.flatMap((each) => [':000000 100644 0000 abcd A', each]);
      expect(parseRawDiff(fields)).toEqual(names.map((path) => ({ path, from: '', to: '100644:abcd' })));
    });
    fc.assert(property, fuzz());
  });

  test('no line of pre-push input is dropped in silence', () => {
    const property = fc.property(
      mangled(`HEAD ${'a'.repeat(40)} refs/heads/x ${'0'.repeat(40)}\n`.repeat(2)),
      (text) => {
        try {
          expect(parsePushedRefs(text)).toHaveLength(text.split('\n').filter((line) => line.trim()).length);
        } catch (error) {
          expect(error).toBeInstanceOf(GstackError);
        }
      },
    );
    fc.assert(property, fuzz());
  });
});

test('frontmatter ends at its first closing line, with any line ends', () => {
  const line = fc.constantFrom('a: 1', '', '----', '--- x', ' ---', '# b');
  const lines = fc.tuple(fc.array(line), fc.array(fc.oneof(line, fc.constant('---'))));
  const property = fc.property(lines, fc.constantFrom('\n', '\r\n', '\r'), ([header, body], end) => {
    expect(splitFrontmatter(['---', ...header, '---', ...body].join(end))).toEqual({
      header: header.map((each) => `\n${each}`).join(''),
      body: body.join('\n').trim(),
    });
  });
  fc.assert(property, fuzz());
});

test('a damaged role is read, or refused by name', () => {
  const text = '---\nname: mine\ndescription: Looks.\nreads: [design]\nwrites: notes\n---\nThe method.\n';
  const property = fc.property(mangled(text), (damaged) => {
    try {
      expect(parseRole({ name: 'mine', file: 'mine.md', text: damaged }).name).toBe('mine');
    } catch (error) {
      expect(error).toMatchObject({ code: 'policy', message: expect.stringContaining('mine.md') });
    }
  });
  fc.assert(property, fuzz());
});

test("an earlier release's anchor, which held the text, finds the same lines", () => {
  const lines = fc.array(fc.constantFrom('a', ' a', 'b', 'a b', 'ab', ''), { minLength: 1, maxLength: 9 });
  const property = fc.property(lines, fc.nat(8), fc.integer({ min: 1, max: 3 }), (all, at, length) => {
    const wanted = all.slice(at % all.length).slice(0, length);
    const bare = (some) => some.join('|').replaceAll(' ', '');
    const starts = [...all.keys()].filter(
      (start) => bare(all.slice(start, start + wanted.length)) === bare(wanted),
    );
    expect(startsOf(all, keptAnchor({ text: wanted.join('\n'), count: 1 }))).toEqual(starts);
  });
  fc.assert(property, fuzz());
});

test('a damaged policy is read, or refused with a place', async () => {
  const text = `version: 1\nx-a: &a { run: x }\nstages:\n  s:\n    a: *a\n    b: { uses: approval, needs: [a], paths: [src] }\ngates:\n  commit:\n    require: [a, { check: b, when: 'change.lines > 1 && checks.a.state == "x"' }]\n`;
  const property = fc.asyncProperty(
    mangled(text, fc.string({ maxLength: 2, unit: fc.constantFrom(...'{}[]:,-&*!|>"\' \n\t#?a1.') })),
    async (damaged) => {
      const outcome = await parsePolicy({ name: 'gstack.yml', text: damaged, roles: {} }).catch(
        (error) => error,
      );
      if (outcome instanceof Error) expect(outcome.message).toMatch(/^gstack\.yml:\d+:\d+: \S/m);
      else expect(outcome.checks.every(({ kind }) => kind)).toBe(true);
    },
  );
  await fc.assert(property, fuzz(600));
});

test('judging a folder by its name agrees with judging each of its files', () => {
  const glob = fc
    .array(fc.constantFrom('a', 'ab', 'b', '*', '**', '*.js', '{a,b}', 'a?', '.', ''), {
      minLength: 1,
      maxLength: 3,
    })
    .map((parts) => parts.join('/'))
    .filter(Boolean);
  const scope = fc.record(
    { paths: fc.array(glob, { minLength: 1, maxLength: 2 }), ignore: fc.array(glob, { maxLength: 2 }) },
    { requiredKeys: [] },
  );
  const name = fc.constantFrom('a', 'ab', 'b', 'x.js', '.a');
  const property = fc.property(
    scope,
    name,
    fc.array(name, { minLength: 1, maxLength: 3 }),
    (chosen, folder, rest) => {
      const file = inScope(chosen)([folder, ...rest].join('/'));
      expect(folderInScope(chosen, folder)).not.toBe(file ? 'none' : 'all');
    },
  );
  fc.assert(property, fuzz(3000));
});

test('a log keeps its first and last megabyte, however it arrives', () => {
  const property = fc.property(fc.array(fc.nat(1_500_000), { maxLength: 5 }), (sizes) => {
    const chunks = sizes.map((size, at) => Buffer.alloc(size, `${at}`));
    const log = new EdgeLog();
    for (const chunk of chunks) log.add(chunk);
    const whole = Buffer.concat(chunks).toString();
    const kept = whole.length > 2 ** 21 ? whole.slice(0, 2 ** 20) + whole.slice(-(2 ** 20)) : whole;
    expect(log.text().replace(/\n\[.*\]\n/, '') === kept).toBe(true);
  });
  fc.assert(property, fuzz(30));
});
