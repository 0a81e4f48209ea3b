const FILES =
  /\.(?!html?$|php$|aspx?$|jsp$)(pdf|zip|gz|tgz|tar|dmg|exe|png|jpe?g|gif|svg|webp|ico|mp[34]|webm|csv|xlsx?|docx?|txt|json|xml|rss|atom|ics|epub|md|ya?ml)$/i;

/** `#/cart` and `#!/cart` name a view; any other fragment names a place on the page. */
export function isHashRoute(hash: string): boolean {
  return /^#!?\//.test(hash);
}

/** The page that an address leads to, spelled one way. */
export function pageOf(address: string): string {
  const url = new URL(address);
  url.hash = isHashRoute(url.hash) ? url.hash.replace(/(?<=.)#.*/, '').replace(/^#!?\/$/, '') : '';
  for (const name of [...url.searchParams.keys()]) if (name.startsWith('utm_')) url.searchParams.delete(name);
  return url.href;
}

/** The same for addresses that all but always show the same page. */
export function identityOf(page: string): string {
  return page.replace(/\/index\.html(?=$|[?#])/, '/');
}

/** The same for pages that differ in a number or a query's values: the days of a calendar, say. */
export function shapeOf(page: string): string {
  return page.replace(/=[^&]*/g, '=').replace(/\d+/g, '#');
}

export function isFile(address: string): boolean {
  return FILES.test(new URL(address).pathname);
}

export function anchorOf(address: string): string | undefined {
  const hash = new URL(address).hash.replace(/^#!?\/[^#]*/, '');
  // Lines of a listing, and settings such as `#tab=2`, are read by a script.
  if (/^(#top|#L?\d+-L?\d+|.*=.*)?$/i.test(hash)) return undefined;
  try {
    return decodeURIComponent(hash.slice(1));
  } catch {
    return hash.slice(1);
  }
}
