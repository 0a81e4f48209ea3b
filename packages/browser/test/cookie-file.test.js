import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../../../test/support/fuzz.js';
import { parseCookies } from '../src/cookie-file.ts';

const COOKIE = {
  name: 'sid',
  value: 'a b=c',
  domain: '.example.com',
  path: '/',
  expires: 2_000_000_000,
  httpOnly: true,
  secure: true,
  sameSite: 'Lax',
};
const LINE = '#HttpOnly_.example.com\tTRUE\t/\tTRUE\t2000000000\tsid\ta b=c';
const { expires, ...undated } = COOKIE;

test.each([
  ['cookies.txt', `# Netscape HTTP Cookie File\n\n${LINE}\n`],
  ['with CRLF', `${LINE}\r\n\r\n`],
  ['with spaces for tabs', LINE.replaceAll('\t', '    ')],
  ['without the leading dot', LINE.replace('_.', '_')],
  ['a JSON list', JSON.stringify([COOKIE])],
  ["Playwright's state", JSON.stringify({ cookies: [COOKIE], origins: [] })],
  [
    "an extension's export",
    JSON.stringify([{ ...undated, expirationDate: expires, sameSite: 'unspecified', hostOnly: false }]),
  ],
  ['flags as text', JSON.stringify([{ ...COOKIE, secure: 'true', httpOnly: 'TRUE' }])],
  ['milliseconds', JSON.stringify([{ ...COOKIE, expires: expires * 1000 }])],
  ['a date', JSON.stringify({ ...COOKIE, expires: new Date(expires * 1000) })],
])('reads %s', (_, text) => {
  expect(parseCookies(text, 'file')).toEqual([COOKIE]);
});

test('tabs alone part the fields of a line that has them', () => {
  expect(parseCookies(LINE.replace('sid', 'my sid'), 'file')).toEqual([{ ...COOKIE, name: 'my sid' }]);
});

test('a cookie may have no value and no expiry', () => {
  expect(parseCookies('localhost\tFALSE\t/\tFALSE\t0\tflag\t', 'file')).toMatchObject([
    { name: 'flag', value: '', expires: -1 },
  ]);
});

test.each([
  ['', 'no cookie'],
  [`${LINE}\nsid=topsecret`, 'line 2'],
  ['[{"name": "sid", "value": "topsecret"', 'not valid JSON'],
  ['Cookie: sid=topsecret; theme=dark', 'is a Cookie header'],
  [LINE.replace('2000000000', '2E+09'), 'not plain seconds'],
  [LINE.replace('2000000000', '2033-05-18 03:33'), 'not plain seconds'],
  [Buffer.from(LINE, 'utf16le').toString(), 'UTF-16'],
  [JSON.stringify({ ...COOKIE, expires: '01/02/2030' }), 'neither seconds nor a date'],
  ['[{"name": "sid", "value": "topsecret"}]', 'cookie 1 needs'],
])('refuses %j without quoting it', (text, why) => {
  expect(() => parseCookies(text, 'file')).toThrow(why);
  expect(() => parseCookies(text, 'file')).not.toThrow('topsecret');
});

test('any JSON gives cookies or a plain refusal', () => {
  const isHandled = (text) => {
    try {
      return parseCookies(text, 'file').length > 0;
    } catch (error) {
      return error.code === 'input';
    }
  };
  fc.assert(fc.property(fc.json(), isHandled), fuzz());
});
