export interface Field {
  selector: string;
  name: string;
  /** An input's type, or `select` or `textarea`. */
  type: string;
  /** Its name, id, label and autocomplete: what it is for. */
  hints: string;
  value: string;
  placeholder: string;
  pattern: string;
  min: string;
  max: string;
  minLength: number;
  maxLength: number;
}

export interface Control {
  /** What is pressed: the control, or a form's button. A form without one is sent with Enter. */
  selector: string | undefined;
  name: string;
  /** Its kind and name; twins in a list share it. */
  shape: string;
  /** The tags of the row or card around it. Those of a list are alike; three cards that each say "Edit" are not. */
  setting: string;
  /** Its address, id and classes, which may tell what an icon does. */
  hints: string;
  /** Part of the frame that the site's pages share. */
  shared: boolean;
  disabled: boolean;
  /** Present on a form, and on loose fields that act as one. */
  fields?: Field[];
}

export function readControls(): Control[] {
  const { all, isShown, selectorOf, kindOf, nameOf, listening } = window.gstackDom;
  const BUTTONS = 'button, [type=submit], [type=button], [type=image], [role=button]';
  const PRESSED = `${BUTTONS}, summary, [onclick], [role=tab], [role^=menuitem], [role=switch], [role=option], [aria-haspopup], [type=checkbox], [type=radio], a[href="#"], a[href="#!"], a[href^="javascript:"]`;
  const FIELDS = `:is(input, select, textarea):enabled:not([readonly], [type=hidden], [type=file], [type=reset], ${BUTTONS})`;
  const hasMain = document.querySelector('main, [role=main]') !== null;
  const isTick = (field: Element) => field.matches('[type=checkbox], [type=radio]');
  const isUsable = (field: HTMLInputElement) => isShown(field) || (isTick(field) && field.checkVisibility());

  const settingOf = (element: Element) => {
    let box = element;
    while (box.parentElement && box.textContent?.trim() === element.textContent?.trim())
      box = box.parentElement;
    return [...box.querySelectorAll('*')]
      .slice(0, 60)
      .map((each) => each.localName)
      .join();
  };

  const describe = (element: Element, pressed: Element | undefined): Control => ({
    selector: pressed && selectorOf(pressed),
    name: nameOf(pressed ?? element),
    shape: `${kindOf(pressed ?? element)} ${nameOf(pressed ?? element).replace(/\d+/g, '#')}`,
    setting: settingOf(pressed ?? element),
    hints: [pressed, pressed?.querySelector('i, svg'), element.closest('form')]
      .flatMap((each) =>
        ['id', 'class', 'href', 'action', 'formaction', 'onclick'].map((name) => each?.getAttribute(name)),
      )
      .join(' '),
    shared: hasMain
      ? !element.closest('main, [role=main]')
      : element.closest('nav, header, footer, aside') !== null,
    disabled: pressed?.matches(':disabled, [aria-disabled=true]') ?? false,
  });

  const describeField = (field: HTMLInputElement): Field => ({
    selector: selectorOf(field),
    name: nameOf(field) || kindOf(field),
    type: field.localName === 'input' ? field.type : field.localName,
    hints: [field.name, field.id, nameOf(field), field.autocomplete, field.inputMode].join(' '),
    value: field.type === 'password' ? '' : field.value,
    placeholder: field.placeholder ?? '',
    pattern: field.pattern ?? '',
    min: field.min ?? '',
    max: field.max ?? '',
    minLength: field.minLength ?? -1,
    maxLength: field.maxLength ?? -1,
  });

  const buttonsIn = (box: Element) => [...box.querySelectorAll<HTMLButtonElement>(BUTTONS)].filter(isShown);
  // Fields with no form belong with the nearest button.
  const boxOf = (field: Element) => {
    let box = field.parentElement;
    for (let up = 0; box && up < 3; up++, box = box.parentElement) if (buttonsIn(box).length > 0) return box;
    return field;
  };
  const groups = new Map<Element, HTMLInputElement[]>();
  for (const field of all<HTMLInputElement>(FIELDS).filter(isUsable).slice(0, 200)) {
    if (!field.form && isTick(field)) continue;
    const box = field.form ?? boxOf(field);
    groups.set(box, [...(groups.get(box) ?? []), field]);
  }

  // A link that is dressed as a button is followed like any other.
  const isLink = (element: Element) =>
    element.matches('a[href]:not([href^="#"], [href^="javascript:"], [href=""])');
  const taken = new Set<Element | undefined>([...groups.values()].flat());
  const forms = [...groups].map(([box, fields]): Control => {
    const [first = box, last = box] = [fields[0], fields.at(-1)];
    const sender = all<HTMLButtonElement>(BUTTONS).find(
      (each) => each.form === box && each.type === 'submit' && isShown(each),
    );
    const follows = (each: Element) => last.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
    const button = sender ?? buttonsIn(box).find(follows);
    taken.add(button);
    const control = describe(first, button);
    return { ...control, shape: `${control.shape} ${fields.length}`, fields: fields.map(describeField) };
  });

  const points = (element: Element | null) =>
    element !== null && getComputedStyle(element).cursor === 'pointer';
  const looksPressable = (element: Element) =>
    !element.matches('label') && points(element) && !points(element.parentElement);
  // A listener on a box that holds controls is there for their sake.
  const listens = (element: Element) =>
    listening.has(element) && element.childElementCount < 8 && !element.querySelector(`a, input, ${PRESSED}`);
  const others = all('body :is(div, span, li, img, a, th, td, tr, label, p, i, svg, h2, h3)')
    .filter((each, at) => listens(each) || (at < 3000 && looksPressable(each)))
    .filter((each) => !each.closest(`a[href], ${PRESSED}`) && !each.parentElement?.closest('label'));
  const pressed = [...all<HTMLInputElement>(PRESSED).filter(isUsable), ...others.filter(isShown)];
  return [
    ...forms,
    ...pressed
      .filter((each) => !taken.has(each) && !isLink(each))
      .slice(0, 300)
      .map((each) => describe(each, each)),
  ];
}

/** Where to click. Nothing when the control has gone, is disabled or covered, or another has its place. */
export function pointOf({ selector, name }: { selector: string; name: string }) {
  const { find, nameOf, aim } = window.gstackDom;
  const element = find(selector) as HTMLInputElement | undefined;
  if (!element || element.matches(':disabled') || nameOf(element) !== name) return undefined;
  return [element, ...(element.labels ?? [])].map((each) => aim(each).point).find(Boolean);
}

/** Sets a field that takes no typing, or readies one that does. */
export function prepareField({
  selector,
  value,
}: {
  selector: string;
  value: string;
}): 'type' | 'set' | 'gone' {
  const field = window.gstackDom.find(selector);
  if (!field?.checkVisibility()) return 'gone';
  field.focus();
  // Not `instanceof`: the field may be in a frame, which has classes of its own.
  if (field.localName === 'select') {
    const choices = [...(field as HTMLSelectElement).options].filter(
      (each) => !each.disabled && (each.value === '') === (value === ''),
    );
    const choice = choices.find((each) => !each.selected);
    if (!choice) return 'set';
    (field as HTMLSelectElement).selectedIndex = choice.index;
  } else if (field.matches('[type=checkbox], [type=radio]')) {
    if (value && !field.matches(':checked')) field.click();
    return 'set';
  } else if (
    field.matches('[type^=date], [type=time], [type=month], [type=week], [type=range], [type=color]')
  ) {
    (field as HTMLInputElement).value = value;
  } else {
    (field as HTMLInputElement).select?.();
    return field.matches(':focus') ? 'type' : 'gone';
  }
  for (const name of ['input', 'change']) field.dispatchEvent(new Event(name, { bubbles: true }));
  return 'set';
}

/** Whether a button is disabled though its form asks for nothing more that a person could give. */
export function isStuck(selector: string): boolean {
  const button = window.gstackDom.find(selector) as HTMLButtonElement | undefined;
  if (!button?.matches(':disabled, [aria-disabled=true]')) return false;
  return !button.form?.querySelector(':invalid, [aria-invalid=true], [type=file], iframe, [class*=captcha]');
}

/** Whether any of the page's code so much as mentions `disabled`. Code that cannot be read may. */
export function readScripts(): { mentions: boolean; addresses: string[] } {
  const inline = [...document.scripts].map((script) => script.text);
  const attributes = window.gstackDom
    .all('*')
    .flatMap((element) => [...element.attributes])
    .filter(({ name }) => name !== 'class' && !/^(aria-)?disabled$/.test(name))
    .map(({ name, value }) => name + value);
  const loaded = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  return {
    mentions: [...inline, ...attributes].some((code) => code.includes('disabled')),
    addresses: loaded
      .filter((each) => each.initiatorType === 'script' || /\.m?js\b/.test(each.name))
      .map(({ name }) => name),
  };
}

/** What an action can leave behind for other pages: storage, cookies, and a count in the header. */
export function readMemory(): string {
  const counts = window.gstackDom.all('header, nav').map((each) => each.textContent?.match(/\d+/g));
  const stored = [localStorage, sessionStorage].flatMap((store) => Object.entries(store));
  const kept = stored.filter(([name]) => !/theme|scheme|appearance|mode|sidebar|scroll|palette/i.test(name));
  return JSON.stringify([kept.sort(), document.cookie, counts]);
}
