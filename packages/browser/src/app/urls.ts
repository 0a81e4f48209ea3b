import { GstackError } from '@gstack/core';

export function isLoopback(url: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

export function sameOrigin(url: string, other: string): boolean {
  return URL.canParse(url) && new URL(url).origin === new URL(other).origin;
}

/** An address as people type it: `localhost:3000` has no scheme. */
export function parseUrl(text: string): string {
  const local = `http://${text}`;
  const bare = URL.canParse(local) && isLoopback(local) ? local : `https://${text}`;
  const full = text.includes('://') ? text : bare;
  if (/^https?:\/\//i.test(full) && URL.canParse(full)) return new URL(full).href;
  throw new GstackError('usage', `"${text}" is not an http or https address.`, {
    fix: 'Give one such as http://localhost:3000',
  });
}

/** A page of the app without its origin, which changes with the port. Any other address stays whole. */
export function pathOf(url: string, appUrl: string): string {
  if (!sameOrigin(url, appUrl)) return url;
  const { pathname, search, hash } = new URL(url);
  return pathname + search + hash;
}

/** The addresses of the named pages, or of the app's first page when none is named. */
export function pageUrls(appUrl: string, pages: string[] = []): string[] {
  const urls = pages.map((page) => {
    if (URL.canParse(page, appUrl) && sameOrigin(new URL(page, appUrl).href, appUrl)) {
      return new URL(page, appUrl).href;
    }
    throw new GstackError('usage', `The page "${page}" is not on ${new URL(appUrl).origin}.`, {
      fix: 'Name pages by their path, such as /checkout.',
    });
  });
  return urls.length > 0 ? [...new Set(urls)] : [appUrl];
}

/** Takes out the content hashes that bundlers put in file names, so that two builds can be compared. */
export function withoutHashes(text: string): string {
  return text
    .replace(/[.-](?=[\w-]{0,7}[\dA-Z_])[\w-]{8}(?=(\.chunk|\.min)?\.[a-z]\w{1,4}\b)/g, '')
    .replace(/[.-]?\b(?=[a-f]*\d)[\da-f]{8,}\b/g, '');
}
