import { sameOrigin } from '../app/urls.ts';
import { labelOf } from './actions.ts';
import { type Control, isStuck, readScripts } from './probes/controls.ts';
import type { Session } from './session.ts';
import type { Observation } from './types.ts';

// These are disabled because of where the user is, or as a way of saying something.
const RIGHTLY_DISABLED =
  /prev|next|back|first|last|undo|redo|disabled|sold out|out of stock|soon|current|unavailable|^\W*$|^\d+$/i;

/** A button that stays disabled: after its form was filled in, or with no code that could enable it. */
export async function stuckControl(session: Session, control: Control): Promise<Observation[]> {
  const { selector, fields, name, shape } = control;
  if (!selector || !(await session.tab.ask(isStuck, selector))) return [];
  const isSure = !(await mayBeEnabled(session));
  if (!fields && (!isSure || RIGHTLY_DISABLED.test(name))) return [];
  const message = isSure
    ? `${labelOf(control)} is disabled, and no script on the page could enable it.`
    : `${labelOf(control)} stays disabled when every field of its form is filled in.`;
  const severity = isSure && fields && !RIGHTLY_DISABLED.test(name) ? 'high' : 'medium';
  return [{ rule: 'never-enabled', severity, message, key: shape, selector }];
}

async function mayBeEnabled({ tab, url }: Session): Promise<boolean> {
  const scripts = await tab.askEach(readScripts);
  const addresses = scripts.flatMap((each) => each.addresses);
  if (scripts.some(({ mentions }) => mentions) || addresses.some((address) => !sameOrigin(address, url)))
    return true;
  for (const address of addresses) {
    const response = await tab.page.request.get(address, { maxRedirects: 0 }).catch(() => undefined);
    // Code that swaps markup for the server's can enable it without naming it.
    if (!response?.ok() || /disabled|outerHTML|morph/.test(await response.text())) return true;
  }
  return false;
}
