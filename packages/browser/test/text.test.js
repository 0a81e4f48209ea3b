import { dirname } from 'node:path';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../../../test/support/fuzz.js';
import { literal } from '../src/flow/recording.ts';
import { downloadFile } from '../src/session/files.ts';
import { Secrets } from '../src/session/secrets.ts';

const awkward = (minLength) => fc.string({ unit: fc.constantFrom(...'ab1 .%&<"\'\\/+$(é😀\n'), minLength });

test('a password is hidden however it is encoded', () => {
  const encodings = [
    String,
    encodeURI,
    encodeURIComponent,
    (text) => JSON.stringify(text).slice(1, -1),
    (text) => `${new URLSearchParams({ '': text })}`.slice(1),
  ];
  const isHidden = (password, encode) => {
    const secrets = new Secrets();
    secrets.add(password);
    expect(secrets.hide(`x=${encode(password)};`)).toBe('x=[hidden];');
  };
  fc.assert(fc.property(awkward(4), fc.constantFrom(...encodings), isHidden), fuzz());
});

test('a short password does not garble longer words', () => {
  const secrets = new Secrets();
  secrets.add('test');
  expect(secrets.hide('latest test')).toBe('latest [hidden]');
});

test("a page's text stays text in a recorded test", () => {
  fc.assert(
    fc.property(awkward(0), (text) => runInNewContext(literal(text)) === text),
    fuzz(),
  );
});

test('a download stays in its folder whatever it is called', () => {
  const folderOf = (name) => dirname(downloadFile('/project', name, new Set()));
  fc.assert(
    fc.property(awkward(0), (name) => folderOf(`../${name}`) === '/project/.gstack/browse/downloads'),
    fuzz(),
  );
});
