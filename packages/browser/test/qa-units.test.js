import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isLoopback, parseUrl, withoutHashes } from '../src/app/urls.ts';
import { reasonToAvoid } from '../src/qa/caution.ts';
import { Frontier } from '../src/qa/frontier.ts';
import { plausibleValue } from '../src/qa/values.ts';

const seeded = { seed: 4, numRuns: 200 };
const field = {
  type: 'text',
  hints: '',
  value: '',
  placeholder: '',
  pattern: '',
  min: '',
  max: '',
  minLength: -1,
  maxLength: -1,
};

test.each([
  ['/assets/index-BxK81kQa.js', '/assets/index.js'],
  ['/assets/index-abcdefgh.js', '/assets/index-abcdefgh.js'],
  ['/static/js/main.3f9a1c2e.chunk.js', '/static/js/main.chunk.js'],
  ['/chunks/page-0a1b2c3d4e5f6a7b.js', '/chunks/page.js'],
  ['/js/user-settings.js', '/js/user-settings.js'],
])('%s is known across builds as %s', (name, expected) => {
  expect(withoutHashes(name)).toBe(expected);
});

test.each([
  ['localhost:3000', 'http://localhost:3000/', true],
  ['[::1]:80/a', 'http://[::1]/a', true],
  ['shop.test', 'https://shop.test/', false],
  ['http://localhost.shop.test', 'http://localhost.shop.test/', false],
  ['http://127.0.0.1.shop.test', 'http://127.0.0.1.shop.test/', false],
])('%s means %s; loopback: %s', (text, url, local) => {
  expect([parseUrl(text), isLoopback(url)]).toEqual([url, local]);
});

test('knows log out by its many names, and nothing else by them', () => {
  for (const name of [
    'Log out',
    'SIGN-OFF',
    '/users/sign_out',
    'doLogout()',
    'Abmelden',
    'Delete my account',
  ]) {
    expect(reasonToAvoid(name, []), name).toBeDefined();
  }
  for (const name of ['Blog outline', 'Catalog offers', 'Sign in', 'Checkout', 'Delete row']) {
    expect(reasonToAvoid(name, []), name).toBeUndefined();
  }
});

test('made-up values keep to the limits that a field declares', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 60 }), fc.nat(20), (least, more) => {
      const { length } = plausibleValue({ ...field, minLength: least, maxLength: least + more });
      const number = Number(
        plausibleValue({ ...field, type: 'number', min: `${least}`, max: `${least + more}` }),
      );
      return [length, number].every((value) => value >= least && value <= least + more);
    }),
    seeded,
  );
});

test('the pages that a limit lets through do not depend on the order they were found in', () => {
  const firstOf = (paths) => {
    const frontier = new Frontier();
    for (const path of paths) frontier.add({ url: `http://localhost/${path}`, depth: 1, via: 'link' });
    return frontier.take(15, 1).map(({ url }) => url);
  };
  const paths = Array.from({ length: 40 }, (_, at) => (at % 4 ? `day/${at}` : `page-${'x'.repeat(at)}`));
  fc.assert(
    fc.property(fc.shuffledSubarray(paths, { minLength: 40 }), (shuffled) => {
      expect(firstOf(shuffled)).toEqual(firstOf(paths));
    }),
    seeded,
  );
});
