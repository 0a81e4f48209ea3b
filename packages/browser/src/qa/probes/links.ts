export interface Link {
  url: string;
  name: string;
  selector: string;
  /** `file`: only its status is asked for, as for a download. `write`: it uses a method other than GET. */
  kind: 'page' | 'file' | 'write';
  /** Shown in the site's header or navigation. */
  inMenu: boolean;
}

/** The links to this origin that are not among those known. Hidden ones too: a closed menu holds them. */
export function readLinks(known: string[]): Link[] {
  const { all, nameOf, selectorOf, isShown } = window.gstackDom;
  const seen = new Set(known);
  // It writes a place on a page as `#/guide?id=place`, which anywhere else is a page of its own.
  const isDocsify = document.querySelector('article.markdown-section') !== null;
  const isFrame = window !== top;
  return all('a[href], area[href]').flatMap((link): Link[] => {
    const written = link.getAttribute('href')?.trim() ?? '';
    const href = isDocsify ? written.replace('?id=', '#') : written;
    // Such a link is a button, and is pressed like one.
    if (/^(#!?)?$/.test(href) || !URL.canParse(href, document.baseURI)) return [];
    if (
      href.startsWith('#') &&
      (isFrame || link.matches('[role=button], [role=tab], [onclick], [aria-controls]'))
    )
      return [];
    const { href: url, origin, protocol } = new URL(href, document.baseURI);
    if (origin !== top?.location.origin || protocol === 'blob:' || seen.has(url)) return [];
    seen.add(url);
    const writes = link.matches('[data-method], [data-turbo-method], [hx-post], [hx-delete]');
    // What is made for a frame may not work without the page around it.
    const staysInFrame = isFrame && !link.matches('[target=_top], [target=_parent], [target=_blank]');
    return [
      {
        url,
        name: nameOf(link),
        selector: selectorOf(link),
        kind: writes ? 'write' : staysInFrame || link.hasAttribute('download') ? 'file' : 'page',
        inMenu: link.closest('nav, header') !== null && isShown(link),
      },
    ];
  });
}

/** Every name that a `#fragment` can point to. */
export function readAnchors(): string[] {
  const names = window.gstackDom
    .all('[id], a[name]')
    .flatMap((each) => [each.getAttribute('id'), each.getAttribute('name')]);
  // GitHub's Markdown adds this prefix, and a script makes up for it.
  return names.flatMap((name) => (name ? [name, name.replace(/^user-content-/, '')] : []));
}

/** Keeps what would open in a new window in this one, where it can be watched and fenced in. */
export function stayInOneWindow(): void {
  const retarget = (event: Event) => {
    for (const each of event.composedPath()) {
      if (each instanceof Element && each.getAttribute('target') === '_blank')
        each.setAttribute('target', '_self');
    }
  };
  addEventListener('click', retarget, true);
  addEventListener('submit', retarget, true);
  const { open } = window;
  // An empty window, since the caller may go on to use it. It is closed from outside.
  window.open = (url) => {
    if (url && new URL(url, location.href).origin === location.origin) return open(url, '_self') && open();
    return open();
  };
  window.print = () => {};
}
