// Pages served on loopback, and `gstack browse` run against them as a user would.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect, onTestFinished } from 'vitest';
import { browserProgram } from '../support/browser-program.js';
import { CLI, Sandbox } from '../support/sandbox.js';

/** Serves `pages`: each is HTML, or a function of the request and the response. Lasts for the test file. */
export async function site(pages = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const page = pages[new URL(request.url, 'http://x').pathname];
    if (typeof page === 'function') return page(request, response);
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(page === undefined ? 'Not found' : `<!doctype html>${page}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());
  const { port } = server.address();
  let count = 0;
  return {
    requests,
    url: `http://127.0.0.1:${port}`,
    /** The same server as another site. */
    otherUrl: `http://localhost:${port}`,
    add(html) {
      pages[`/page-${++count}`] = html;
      return `${this.url}/page-${count}`;
    },
  };
}

export class User {
  constructor(folder, ...flags) {
    this.folder = folder;
    this.flags = flags;
  }

  /** Whatever comes of it. */
  try(...words) {
    return this.folder.gstackAsync('browse', ...this.flags, ...words);
  }

  /** Must succeed. Returns what was printed. */
  async run(...words) {
    const { code, stdout, output } = await this.try(...words);
    expect(code, `${words.join(' ')}\n${output}`).toBe(0);
    return stdout;
  }

  /** Must fail with this exit code. Returns both streams. */
  async fails(wanted, ...words) {
    const { code, output } = await this.try(...words);
    expect(code, `${words.join(' ')}\n${output}`).toBe(wanted);
    return output;
  }

  async json(...words) {
    return JSON.parse(await this.run(...words, '--json'));
  }

  async js(code) {
    return (await this.json('js', code)).data;
  }

  async lines(...flags) {
    return (await this.json('snapshot', ...flags)).content?.split('\n') ?? [];
  }

  /** The ref of the element with that name, from a new snapshot. */
  async ref(name) {
    const lines = await this.lines('-i');
    const line = lines.find((each) => each.includes(`] "${name}"`));
    expect(line, `${name} in\n${lines.join('\n')}`).toBeDefined();
    return /@e\d+/.exec(line)[0];
  }

  chain(steps, ...flags) {
    const input = typeof steps === 'string' ? steps : JSON.stringify(steps);
    return this.folder.start([process.execPath, CLI, 'browse', 'chain', ...this.flags, ...flags], { input });
  }

  state() {
    const state = JSON.parse(this.folder.read('.gstack/browse.json'));
    // Notes its process groups while they can still be recognised.
    processesOf(state);
    return state;
  }
}

/** A machine whose browsers are all ended with it. `cleanUp` is `afterAll` for one that a whole file shares. */
export function desk(cleanUp = onTestFinished) {
  const sandbox = new Sandbox();
  // The scratch HOME hides a browser that Playwright installed.
  if (browserProgram().includes('ms-playwright')) nameBrowser(sandbox, browserProgram());
  const users = [];
  cleanUp(async () => {
    await Promise.all(users.map((user) => user.try('stop')));
    sandbox.remove();
  });
  const user = (folder = sandbox.repo(), ...flags) => {
    users.push(new User(folder, ...flags));
    return users.at(-1);
  };
  return { sandbox, user };
}

export function nameBrowser(sandbox, program) {
  sandbox.write({ 'home/.config/gstack/config.yml': `browser: ${JSON.stringify(program)}\n` });
}

/** One browser and one site for a whole file. `open` shows some HTML in it. */
export async function sharedBrowser(pages) {
  const server = await site(pages);
  const me = desk(afterAll).user();
  return { me, server, open: (html) => me.run('goto', server.add(html)) };
}

const groupsSeen = new Map();

/** The live processes of the daemon whose state this is. */
export function processesOf({ folder }) {
  const table = execFileSync('ps', ['-axww', '-o', 'pid=,pgid=,stat=,command='], { encoding: 'utf8' });
  const rows = table.split('\n').map((line) => ({ line, fields: line.trim().split(/\s+/) }));
  // The browser's helpers do not all name the folder, but they are in its process group.
  const groups = groupsSeen.get(folder) ?? new Set();
  groupsSeen.set(folder, groups);
  for (const { line, fields } of rows) if (line.includes(folder)) groups.add(fields[1]);
  return rows
    .filter(({ fields }) => groups.has(fields[1]) && !fields[2].startsWith('Z'))
    .map(({ line }) => line);
}

export function eventually(read) {
  return expect.poll(read, { timeout: 60_000, interval: 100 });
}
