import { join, resolve } from 'node:path';
import { GstackError, listFolder, listSome, plural, suggest } from '@gstack/core';
import { parseCookies } from '../cookie-file.ts';
import { readSavedState, savedStatesFolder, writeSavedState } from '../saved-state.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { outputFile, readInputText } from '../session/files.ts';
import { usageError } from '../table/parse.ts';
import { urlFor } from './navigate.ts';
import { listing } from './read.ts';

export async function cookies({ session, flags }: Call): Promise<Answer> {
  if (flags.clear) {
    await session.context.clearCookies();
    return { message: 'Deleted every cookie.' };
  }
  const data = await session.context.cookies();
  const lines = data.map(({ name, value, domain, path, httpOnly, secure }) => {
    return `${name}=${value} (${domain}${path}${httpOnly ? ', httpOnly' : ''}${secure ? ', secure' : ''})`;
  });
  return listing(data, lines, 'There are no cookies.');
}

export async function cookie(call: Call): Promise<Answer> {
  const [, name, value = ''] = /^([^=\s;]+)=(.*)$/s.exec(call.args[0] ?? '') ?? [];
  if (!name) throw usageError('A cookie is NAME=VALUE.', 'cookie');
  const url = call.flags.url ? urlFor(call, call.flags.url) : call.tab.watch.url;
  if (!url.startsWith('http'))
    throw failed('No site is open to set the cookie for.', 'Open one first, or add --url URL.');
  const { origin, hostname } = new URL(url);
  await call.session.context.addCookies([{ name, value, url: origin }]);
  return { message: `Set ${name} for ${hostname}.` };
}

export async function cookieImport(call: Call): Promise<Answer> {
  const path = resolve(call.cwd, call.args[0] ?? '');
  const all = parseCookies(readInputText(path), path);
  const live = all.filter(({ expires }) => expires < 0 || expires * 1000 > Date.now());
  // One at a time, since the browser refuses a whole list for one bad cookie.
  const outcomes = await Promise.allSettled(live.map((each) => call.session.context.addCookies([each])));
  const added = live.filter((_, at) => outcomes[at]?.status === 'fulfilled');
  const refused = live.filter((_, at) => outcomes[at]?.status === 'rejected').map((each) => each.name);
  const domains = [...new Set(added.map((each) => each.domain))];
  const message = [
    `Added ${plural(added.length, 'cookie')}${added.length > 0 ? ` for ${listSome(domains, 8)}` : ''}.`,
    ...(all.length > live.length ? [`${all.length - live.length} had expired.`] : []),
    ...(refused.length > 0 ? [`The browser refused ${listSome(refused)}.`] : []),
  ];
  return {
    ok: added.length > 0,
    message: message.join(' '),
    data: { added: added.length, expired: all.length - live.length, refused },
  };
}

export async function state(call: Call): Promise<Answer> {
  const [action, name = ''] = call.args;
  const { context } = call.session;
  const folder = savedStatesFolder(call.root);
  const isName = /^\w[\w-]*$/.test(name);
  const path = isName ? join(folder, `${name}.json`) : outputFile(call, name, 'state.json');
  if (action === 'save') {
    const saved = await context.storageState({ indexedDB: true });
    writeSavedState(path, saved);
    const warning = isName ? '' : ' It may hold logins: keep it out of git.';
    return { message: `Saved ${summaryOf(saved)} to ${path}.${warning}`, data: { path } };
  }
  const names = listFolder(folder).map((file) => file.replace(/\.json$/, ''));
  if (isName && !names.includes(name))
    throw new GstackError('input', `No state is called "${name}". ${suggest(name, names)}`);
  const saved = readSavedState(path);
  await context.setStorageState(saved);
  return { message: `Loaded ${summaryOf(saved)}. An open page sees them after a reload.` };
}

function summaryOf(saved: { cookies: unknown[]; origins: unknown[] }): string {
  return `${plural(saved.cookies.length, 'cookie')} and the storage of ${plural(saved.origins.length, 'site')}`;
}
