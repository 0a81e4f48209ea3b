const words = (text: string) => new Set(text.trim().split(/\s+/));

export const INTERACTIVE = words(`button checkbox combobox link listbox menuitem menuitemcheckbox
  menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem`);

export const NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem
  menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem`);

const OTHERS = words(`alert alertdialog application article banner blockquote caption code complementary
  contentinfo definition dialog document feed figure form generic grid group img list listitem log main marquee
  math menu menubar meter navigation none note paragraph presentation progressbar radiogroup region rowgroup
  scrollbar search separator status table tablist tabpanel term timer toolbar tree treegrid`);

const BY_TAG = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    blockquote: 'blockquote',
    button: 'button',
    caption: 'caption',
    dd: 'definition',
    details: 'group',
    dialog: 'dialog',
    dt: 'term',
    fieldset: 'group',
    figure: 'figure',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hr: 'separator',
    li: 'listitem',
    main: 'main',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    output: 'status',
    p: 'paragraph',
    progress: 'progressbar',
    search: 'search',
    summary: 'button',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    tr: 'row',
    ul: 'list',
  }),
);

const BY_INPUT_TYPE: Record<string, string> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

/** The ARIA role, or '' for an element that only groups or styles. */
export function roleOf(element: Element): string {
  const tag = element.localName;
  // A frame's content has to be reached whatever role its author gave it.
  if (tag === 'iframe' || tag === 'frame') return 'iframe';
  const stated = element.getAttribute('role')?.split(/\s+/).find(isRole);
  if (stated === undefined) return implicitRole(element, tag);
  if (stated !== 'none' && stated !== 'presentation') return stated === 'generic' ? '' : stated;
  return (element as HTMLElement).tabIndex >= 0 ? implicitRole(element, tag) : '';
}

function isRole(word: string): boolean {
  return INTERACTIVE.has(word) || NAMED_BY_CONTENT.has(word) || OTHERS.has(word);
}

function implicitRole(element: Element, tag: string): string {
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : '';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      return list && /^(text|search|tel|url|email)$/.test(type)
        ? 'combobox'
        : (BY_INPUT_TYPE[type] ?? 'textbox');
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'img':
      return element.getAttribute('alt') === '' ? '' : 'img';
    case 'svg':
      return isLabelled(element) || element.querySelector(':scope > title') ? 'img' : '';
    case 'th':
      return headsRow(element) ? 'rowheader' : 'columnheader';
    case 'form':
      return 'form';
    case 'section':
      return isLabelled(element) ? 'region' : '';
    case 'header':
    case 'footer':
      if (element.closest('article, aside, main, nav, section')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    default:
      return isEditor(element) ? 'textbox' : (BY_TAG.get(tag) ?? '');
  }
}

function headsRow(header: Element): boolean {
  const scope = header.getAttribute('scope');
  if (scope) return scope.startsWith('row');
  const beside = [header.previousElementSibling, header.nextElementSibling];
  return beside.some((cell) => cell?.localName === 'td' && cell.hasChildNodes());
}

export function isLabelled(element: Element): boolean {
  return element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
}

function isEditor(element: Element): boolean {
  return element.hasAttribute('contenteditable') && (element as HTMLElement).isContentEditable;
}
