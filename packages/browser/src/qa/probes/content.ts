import type { Observation } from '../types.ts';

export interface Content {
  /** Nothing at all is shown. */
  blank: boolean;
  /** The frame of the site is there, with nothing or only "Loading" in it. */
  hollow: boolean;
  /** The words by which the page calls itself an error. */
  error: string | undefined;
  asksPassword: boolean;
  text: string;
}

export function readContent(): Content {
  const { all, isHost, isShown } = window.gstackDom;
  const main = all('main, [role=main]').find((each) => each.checkVisibility());
  // What is not drawn at all gives its whole source as its text.
  const isDrawn = document.body?.checkVisibility({ opacityProperty: true });
  const text = isDrawn ? document.body.innerText.trim() : '';
  const mainText = main?.innerText.trim() ?? text;
  const things = all(
    'img, svg, canvas, video, audio, iframe, embed, object, input, button, textarea, select',
  );
  const hasShadow = (root: ParentNode) => [...root.querySelectorAll('*')].some(isHost);
  const isEmpty = (root: ParentNode, words: string) =>
    !words && !things.some((each) => root.contains(each) && isShown(each)) && !hasShadow(root);
  const hasBackdrop = () => all('*').some((each) => getComputedStyle(each).backgroundImage.includes('url('));
  const forwards = document.querySelector('meta[http-equiv=refresh i], frameset') !== null;

  const SAYS_ERROR =
    /^(oops\W*|sorry\W*|error\W*)?((40[04]|50[0-4])(\W*$|\W+(page|not|error|file|internal|server|bad|service|this))|((this )?(page|route) )?(not found|could not be found|does(n.t| not) exist)\W*$|(internal )?server error|something went wrong|(unexpected )?application error|cannot get \/|bad gateway|service unavailable)/i;
  const headings = all('h1, h2, [role=alert]').filter(isShown).slice(0, 3);
  const lines = [...headings.map((each) => each.innerText), mainText.split('\n')[0] ?? ''];
  // An article about errors is longer than an error, and a page that is meant as one says so in its address.
  const mayBeError =
    mainText.length < 500 && !/40\d|50\d|error|not.?found/i.test(location.pathname + location.hash);
  const overlay = all('vite-error-overlay, #webpack-dev-server-client-overlay').length > 0;
  const said = mayBeError ? lines.find((line) => SAYS_ERROR.test(line.trim())) : undefined;

  return {
    blank: !forwards && isEmpty(document, text) && !hasBackdrop(),
    hollow: (main !== undefined && isEmpty(main, mainText)) || /^loading\W*$/i.test(mainText),
    error: overlay ? 'a build error' : said?.trim().replace(/\s+/g, ' ').slice(0, 100),
    asksPassword: all('input[type=password]').some(isShown),
    text,
  };
}

/** Values that leaked from code into what the user reads. Text that is about such values is left alone. */
export function findLeakedValues(): Observation[] {
  const { all, textNodes, isShown, selectorOf, kindOf } = window.gstackDom;
  const VALUE = /(?<![A-Za-z_.])(NaN|undefined|Invalid Date)(?![\w-])|\[object [A-Z]\w+\]|NaN(?=px|ms)/;
  const SURE =
    /[$€£¥₹] ?(NaN|undefined)|(NaN|undefined) ?(%|[€£°]|px)|undefined ?undefined|NaN[/:.-]NaN|^(hello|hi|welcome( back)?),? (undefined|\[object)/i;
  const IN_A_SLOT =
    /(^|[:,#(=×·•|] ?|\d )@(\W*$| ?[|·•/)])|(^|[·•|] )@( [a-z]+){1,2}\W*$|: @|\b(of|as|by|in|on|at|for|from) @\W*$|\b(have|has|found|showing) @ /i;
  const IN_PROSE =
    /["'`“‘]@|\b(is|are|be|was|returns?|or|and|not|an?|the|left|remains?|means) @|@ (behaviou?r|variable|value|reference|symbol|is|and|or|in|if|when|means)\b/i;
  const CODE =
    'code, pre, kbd, samp, var, tt, textarea, [contenteditable], [class*=signature], [class*=highlight-]';
  const isAboutCode = all('code, pre').some((each) => each.textContent?.trim());

  function judge(element: Element, whole: string): Observation[] {
    const text = whole.trim().replace(/\s+/g, ' ');
    const match = VALUE.exec(text);
    if (!match) return [];
    const [value] = match;
    const around = text.replace(VALUE, '@');
    const isShort = text.split(' ').length <= 12;
    const isObject = value.startsWith('[');
    const sure = SURE.test(text) || (isObject && around === '@' && !element.closest('a, td'));
    if (!sure && (IN_PROSE.test(around) || (isAboutCode && !(isObject || /: @\W*$/.test(around))))) return [];
    const likely = !isAboutCode && isShort && (isObject || IN_A_SLOT.test(around));
    const quote = text.slice(Math.max(0, match.index - 40), match.index + value.length + 40);
    return [
      {
        rule: 'leaked-value',
        severity: sure || likely ? 'high' : isAboutCode ? 'low' : 'medium',
        message: `The page shows ${value}: "${quote}"`,
        key: `${value} ${kindOf(element)} ${kindOf(element.parentElement ?? element)} ${sure || likely}`,
        selector: selectorOf(element),
      },
    ];
  }

  const inText = textNodes().flatMap(({ data, parentElement }) => {
    if (!parentElement || !VALUE.test(data) || parentElement.closest(CODE) || !isShown(parentElement))
      return [];
    // Frameworks give each value a node of its own; its meaning is in the rest of the line.
    let line = parentElement;
    while (line.parentElement && getComputedStyle(line).display === 'inline') line = line.parentElement;
    const found = (line.innerText ?? data).split('\n').find((each) => each.includes(data.trim()));
    return judge(parentElement, found && VALUE.test(found) ? found : data);
  });
  const inFields = all<HTMLInputElement>('input:not([type=password], [type=radio], [type=checkbox])')
    .filter(isShown)
    .flatMap((field) => judge(field, field.value));
  const title = document.querySelector('title');
  const inTitle = title ? document.title.split(/ [|·–—-] /).flatMap((part) => judge(title, part)) : [];
  return [...inText, ...inFields, ...inTitle];
}

export function findBrokenImages(): (Observation & { address: string })[] {
  const { all, selectorOf } = window.gstackDom;
  const isBroken = (image: HTMLImageElement) =>
    image.complete && image.naturalWidth === 0 && image.currentSrc !== '' && image.checkVisibility();
  return all<HTMLImageElement>('img')
    .filter(isBroken)
    .map((image) => {
      const address = image.currentSrc.slice(0, 300);
      const isOurs = !address.startsWith('http') || address.startsWith(`${top?.location.origin}/`);
      return {
        rule: 'broken-image',
        severity: isOurs ? 'high' : 'low',
        message: `The image ${address} does not load.`,
        key: isOurs ? address : new URL(address).host,
        selector: selectorOf(image),
        address,
      };
    });
}

/** Loads what waits for the reader to scroll. */
export async function scrollThrough(): Promise<void> {
  for (const each of window.gstackDom.all<HTMLImageElement>(':is(img, iframe)[loading=lazy]'))
    each.loading = 'eager';
  const below = document.documentElement.scrollHeight - innerHeight;
  const stops = Math.min(6, Math.ceil(below / innerHeight));
  for (let stop = 1; stop <= stops; stop++) {
    scrollTo({ top: (below * stop) / stops, behavior: 'instant' });
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  }
  scrollTo({ top: 0, behavior: 'instant' });
}
