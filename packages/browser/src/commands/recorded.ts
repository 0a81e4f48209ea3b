// How a step is written down while a recording runs.
import type { Page } from 'playwright';
import type { PageDocument } from '../chrome/document.ts';
import { literal } from '../flow/recording.ts';
import type { Call } from '../session/call.ts';
import type { Target } from '../session/target.ts';

/** Call it before acting: afterwards the element may be gone. */
export async function recordOn(call: Call, target: Target, code: (locator: string) => string): Promise<void> {
  if (call.session.setup.recording) call.code.push(code(await locatorCode(call, target)));
  call.signal.throwIfAborted();
}

/** By role and name where Playwright agrees that this finds the element and no other; else Playwright's own choice. */
export async function locatorCode(call: Call, target: Target): Promise<string> {
  const own = call.tab.locatorOf(target);
  if (target.role && target.name) {
    const role = target.role as Parameters<Page['getByRole']>[0];
    const byRole = call.tab.rootOf(target.document).getByRole(role, { name: target.name, exact: true });
    const [all, ours] = await Promise.all([
      byRole.count(),
      byRole.and(own.page().locator(`gstack=${target.id}`)).count(),
    ]);
    const code = `getByRole('${role}', { name: ${literal(target.name)}, exact: true })`;
    if (all === 1 && ours === 1) return `${await rootCode(call, target.document)}.${code}`;
  }
  return `page.${await own.normalize()}`;
}

export async function rootCode(call: Call, document: PageDocument): Promise<string> {
  const owner = call.tab.ownerOf(document);
  return owner ? `page.${await call.tab.locatorOf(owner).normalize()}.contentFrame()` : 'page';
}

/** Learns a password before it is typed, and gives the code for the text. */
export function textCode(call: Call, target: Target | undefined, text: string): string {
  const { secrets, recording } = call.session.setup;
  if (target?.isPassword) secrets.add(text);
  const isSecret = text !== '' && (target?.isPassword || secrets.has(text));
  return isSecret && recording ? recording.passwordCode(text) : literal(text);
}
