import { GstackError, messageOf } from '@gstack/core';
import type { Cookie } from 'playwright';

const SAME_SITE: Record<string, Cookie['sameSite']> = {
  strict: 'Strict',
  none: 'None',
  no_restriction: 'None',
};
const HTTP_ONLY = '#HttpOnly_';
// No cookie expires this many seconds after 1970, so a larger number counts milliseconds.
const LATEST_SECOND = 253_402_300_799;

/** Reads Playwright's and browser extensions' JSON, and Netscape's cookies.txt. No error quotes a value. */
export function parseCookies(text: string, file: string): Cookie[] {
  const refuse = (why: string) =>
    new GstackError('input', `${file}: ${why}`, {
      fix: 'Export the cookies again, as JSON or as cookies.txt.',
    });
  if (text.includes('\0'))
    throw refuse("it is not UTF-8 text. It may be UTF-16, or a browser's own database.");
  const cookies = /^\s*[[{]/.test(text) ? fromJson(text, refuse) : fromLines(text, refuse);
  if (cookies.length === 0) throw refuse('there is no cookie in it.');
  return cookies;
}

type Refuse = (why: string) => Error;

function fromJson(text: string, refuse: Refuse): Cookie[] {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    // The rest of the parser's message quotes the file.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position && text.slice(0, Number(position)).split('\n').length;
    throw refuse(`it is not valid JSON${line ? `, at line ${line}` : ''}.`);
  }
  const list = Array.isArray(data) ? data : ((data as { cookies?: unknown }).cookies ?? [data]);
  if (!Array.isArray(list)) throw refuse('"cookies" is not a list.');
  return list.map((entry, at) => {
    const { name, value, url, path = '/', hostOnly, httpOnly, secure, sameSite } = entry ?? {};
    const site = URL.canParse(url) ? new URL(url) : undefined;
    const domain = entry?.domain ?? site?.hostname;
    if (![name, value, domain, path].every((field) => typeof field === 'string')) {
      throw refuse(`cookie ${at + 1} needs a name, a value, and a domain or url, as text.`);
    }
    const expires = secondsOf(entry.expires ?? entry.expirationDate ?? entry.expiry);
    if (Number.isNaN(expires))
      throw refuse(`cookie ${at + 1} has an expiry that is neither seconds nor a date such as 2030-01-31.`);
    const isSecure = isTrue(secure) || site?.protocol === 'https:';
    const policy = SAME_SITE[String(sameSite).toLowerCase()];
    return {
      name,
      value,
      domain: hostOnly === undefined ? domain : scoped(domain, !isTrue(hostOnly)),
      path,
      expires,
      httpOnly: isTrue(httpOnly),
      secure: isSecure,
      // Browsers drop a cookie that is SameSite=None without being Secure.
      sameSite: policy === 'None' && !isSecure ? 'Lax' : (policy ?? 'Lax'),
    };
  });
}

function fromLines(text: string, refuse: Refuse): Cookie[] {
  return text.split(/\r\n?|\n/).flatMap((whole, at) => {
    const line = whole.trim();
    const httpOnly = line.startsWith(HTTP_ONLY);
    if (!line || (line.startsWith('#') && !httpOnly)) return [];
    const fields = fieldsOf(httpOnly ? line.slice(HTTP_ONLY.length) : line);
    if (!fields) throw refuse(`line ${at + 1} ${whatElse(line)}`);
    const [, domain = '', subdomains = '', path = '', secure = '', expiry = '', name = '', value = ''] =
      fields;
    // A spreadsheet rounds 1893456000 to 1.89E+09, or writes it with separators.
    if (!/^(-?\d+(\.\d+)?)?$/.test(expiry))
      throw refuse(`line ${at + 1} has an expiry that is not plain seconds.`);
    return {
      name,
      value,
      domain: scoped(domain, isTrue(subdomains)),
      path,
      expires: secondsOf(expiry),
      httpOnly,
      secure: isTrue(secure),
      sameSite: 'Lax' as const,
    };
  });
}

function fieldsOf(line: string): RegExpExecArray | null {
  const withTabs =
    /^(\S+) *\t *(TRUE|FALSE) *\t *(\S+) *\t *(TRUE|FALSE) *\t *([^\t]*?) *\t *([^\t]*?) *(?:\t *(.*))?$/i;
  // Editors and chat windows turn the tabs into spaces.
  const withSpaces = /^(\S+)\s+(TRUE|FALSE)\s+(\S+)\s+(TRUE|FALSE)\s+(?:(-?\d\S*)\s+)?(\S+)\s*(.*)$/i;
  return withTabs.exec(line) ?? withSpaces.exec(line);
}

function whatElse(line: string): string {
  return /^(cookie: *)?[^\s=]+=/i.test(line)
    ? 'is a Cookie header, which names no site. Set each one with: gstack browse cookie NAME=VALUE'
    : 'is not "domain, subdomains, path, secure, expiry, name, value", with tabs between.';
}

function isTrue(flag: unknown): boolean {
  return /^(true|1)$/i.test(String(flag));
}

/** A leading dot sends the cookie to subdomains too. */
function scoped(domain: string, withSubdomains: boolean): string {
  const bare = domain.replace(/^\./, '');
  return withSubdomains && /\.[a-z]/i.test(bare) ? `.${bare}` : bare;
}

/** -1 for a cookie that lasts as long as the browser. */
function secondsOf(expiry: unknown): number {
  const number = Number(expiry ?? 0);
  if (number <= 0 || /^session$/i.test(String(expiry))) return -1;
  // 01/02/2030 is two different days.
  const isClear = /^\d{4}-|[a-z]{3}/i.test(String(expiry));
  if (Number.isNaN(number)) return isClear ? Date.parse(String(expiry)) / 1000 : number;
  return Math.min(number > LATEST_SECOND ? number / 1000 : number, LATEST_SECOND);
}
