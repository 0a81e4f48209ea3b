import { resolve } from 'node:path';
import { literal, pathInTest } from '../flow/recording.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { readInput } from '../session/files.ts';
import { isCredential, type Mock } from '../session/setup.ts';
import { usageError } from '../table/parse.ts';

export async function header({ session, tab, args, flags }: Call): Promise<Answer> {
  const { setup } = session;
  if (flags.clear) setup.headers = [];
  if (args[0] !== undefined) {
    const [, given, value = ''] = /^([\w!#$%&'*+.^`|~-]+) *: *([^\0\r\n]*)$/.exec(args[0]) ?? [];
    if (!given) throw usageError('A header is "Name: value", on one line.', 'header');
    const name = given.toLowerCase();
    if (
      /^(host|content-length|connection|cookie|proxy-.*|te|trailer|transfer-encoding|upgrade)$/.test(name)
    ) {
      throw usageError(
        `The browser sets ${given} itself.${name === 'cookie' ? ' Use the cookie command.' : ''}`,
        'header',
      );
    }
    const named = flags.host?.replace(/^\w+:\/\/|(:\d+)?\/.*$|:\d+$/g, '').toLowerCase();
    const host = named ?? (isCredential(name) ? setup.openedHost(tab.watch.url) : undefined);
    setup.headers = [
      ...setup.headers.filter((each) => each.name !== name || each.host !== host),
      { name, value, host },
    ];
    await Promise.all(session.tabs.map((tab) => setup.applyHeaders(tab.page)));
  }
  const lines = setup.headers.map(
    (each) =>
      `${each.name} goes to ${each.host ?? (isCredential(each.name) ? 'the next host that you open' : 'the hosts that you open')}.`,
  );
  return { message: lines.join('\n') || 'No header is added.' };
}

export async function useragent({ session, args, tab }: Call): Promise<Answer> {
  const { carried } = session.setup;
  if (args[0] !== undefined) {
    if (/[\0\r\n]/.test(args[0])) throw usageError('A user agent is one line.', 'useragent');
    carried.userAgent = args[0] || undefined;
    await Promise.all(session.tabs.map((each) => each.dress(carried)));
  }
  const data = carried.userAgent ?? (await tab.watch.send('Browser.getVersion')).userAgent;
  return { message: data, data };
}

export async function route(call: Call): Promise<Answer> {
  const { setup, context } = call.session;
  const [given] = call.args;
  // A bare path means that path on any site, with any query.
  const pattern = given?.startsWith('/') ? `**${given}{,?**}` : given;
  if (call.flags.clear) {
    if (pattern && !setup.routes.delete(pattern))
      throw failed(`There is no route for ${given}.`, 'gstack browse route');
    if (!pattern) setup.routes.clear();
    call.code.push(pattern ? `await context.unroute(${literal(pattern)});` : 'await context.unrouteAll();');
  } else if (pattern) {
    if (!/^(\*|https?:)/.test(pattern))
      throw usageError('A pattern is a path, a URL, or a glob such as **/api/*.', 'route');
    const mock = mockFrom(call);
    // Throws for a glob that is not well formed, before it can spoil the routes that work.
    await context.route(pattern, (each) => each.fallback());
    setup.routes.set(pattern, mock);
    const inTest =
      'abort' in mock
        ? 'abort()'
        : `fulfill(${JSON.stringify({ ...mock, path: mock.path && pathInTest(call.root, mock.path) })})`;
    call.code.push(`await context.route(${literal(pattern)}, (route) => route.${inTest});`);
  }
  await setup.applyRoutes(context);
  const lines = [...setup.routes].map(
    ([each, mock]) => `${each} ${'abort' in mock ? 'fails' : `answers ${mock.status}`}`,
  );
  return { message: lines.join('\n') || 'There are no routes.' };
}

function mockFrom({ flags, cwd }: Call): Mock {
  if (flags.abort) return { abort: true };
  const status = Number(flags.status ?? 200);
  if (status < 200 || status > 599) throw usageError('A status is from 200 to 599.', 'route');
  if (flags.file) {
    const path = resolve(cwd, flags.file);
    readInput(path);
    return { status, path };
  }
  const { body = '' } = flags;
  const type = /^\s*[[{]/.test(body) ? 'application/json' : /^\s*</.test(body) ? 'text/html' : 'text/plain';
  return { status, body, contentType: `${type}; charset=utf-8` };
}
