// The second listener: HTTP on loopback, for the user's own tunnel to point at.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GstackError, messageOf } from '@gstack/core';
import type { Chrome } from '../chrome/chrome.ts';
import { urlFor } from '../commands/navigate.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { wordsOf } from '../table/chain.ts';
import { parseStep, readTime } from '../table/parse.ts';
import { checkAllowed, GUEST_COMMANDS, Guest } from './guest.ts';
import { isSameToken } from './token.ts';

const LARGEST_BODY = 64 * 1024;
const USUAL_MS = 3_600_000;

export interface PairingHost {
  root: string;
  chrome(): Promise<Chrome>;
  /** Keeps the daemon from going idle. */
  touch(): void;
}

export class Pairing {
  private readonly token = randomBytes(24).toString('base64url');
  private readonly server: Server;
  private readonly expiresAt: number;
  private readonly guest: Guest;

  constructor(
    origins: string[],
    lastsMs: number,
    private readonly host: PairingHost,
  ) {
    this.expiresAt = Date.now() + lastsMs;
    this.guest = new Guest(origins, host);
    this.server = createServer(async (request, response) => {
      const [status, body] = await this.answer(request);
      response
        .writeHead(status, { 'content-type': 'application/json', connection: 'close' })
        .end(`${JSON.stringify(body)}\n`);
    });
    setTimeout(() => this.end(), lastsMs).unref();
  }

  static async start(call: Call, host: PairingHost): Promise<[Pairing, Answer]> {
    const { allow, expires, port = '0' } = call.flags;
    const urls = allow?.split(',').map((word) => urlFor(call, word)) ?? [...call.session.setup.origins];
    const origins = urls.filter((url) => url.startsWith('http')).map((url) => new URL(url).origin);
    if (origins.length === 0)
      throw failed('There is no site to let the agent open.', 'gstack browse pair --allow localhost:3000');
    const pairing = new Pairing(origins, readTime(expires ?? '') ?? USUAL_MS, host);
    await once(pairing.server.listen(Number(port), '127.0.0.1'), 'listening');

    const { token } = pairing;
    const url = `http://127.0.0.1:${(pairing.server.address() as AddressInfo).port}/command`;
    const until = new Date(pairing.expiresAt).toISOString();
    const message = [
      `Paired until ${until}. Point your own tunnel at ${url}, and give the agent this line:`,
      `  curl ${url} -H 'Authorization: Bearer ${token}' -d '["goto","${origins[0]}"]'`,
      `It may open ${origins.join(', ')}, and run: ${GUEST_COMMANDS.join(', ')}.`,
      'To end it: gstack browse pair --revoke',
    ];
    return [pairing, { message: message.join('\n'), data: { url, token, expires: until, origins } }];
  }

  get isOn(): boolean {
    return this.server.listening;
  }

  async end(): Promise<void> {
    this.server.close().closeAllConnections();
    await this.guest.close();
  }

  private async answer(request: IncomingMessage): Promise<[status: number, body: object]> {
    const refusal = (code: string, message: string, fix?: string) => ({
      ok: false,
      error: { code, message, fix },
    });
    const { origin, 'sec-fetch-site': site, authorization } = request.headers;
    if (origin !== undefined || site !== undefined)
      return [403, refusal('policy', 'Requests from web pages are refused.')];
    // The clock too, since timers stand still while a laptop sleeps.
    const isValid = isSameToken(authorization, `Bearer ${this.token}`) && Date.now() < this.expiresAt;
    if (!isValid) return [401, refusal('policy', 'A valid token is needed.')];
    if (request.method !== 'POST' || request.url !== '/command')
      return [404, refusal('usage', 'POST to /command.')];
    this.host.touch();
    try {
      const step = parseStep(await wordsIn(request));
      checkAllowed(step);
      return [200, { ...(await this.guest.run(step)), untrusted: ['content', 'data', 'effects'] }];
    } catch (error) {
      if (!(error instanceof GstackError) || error.code === 'tool')
        return [500, refusal('tool', 'The browser could not run this.')];
      return [
        error.code === 'policy' ? 403 : 400,
        refusal(error.code, messageOf(error), error.code === 'policy' ? error.fix : undefined),
      ];
    }
  }
}

async function wordsIn(request: IncomingMessage): Promise<string[]> {
  let text = '';
  for await (const chunk of request.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
    text += chunk;
    if (text.length > LARGEST_BODY) throw new GstackError('limit', 'The body is over the limit of 64 KB.');
  }
  const refusal = new GstackError(
    'usage',
    'The body is a JSON array of arguments, such as ["snapshot","-i"].',
  );
  let words: string[] | undefined;
  try {
    words = wordsOf(JSON.parse(text));
  } catch {
    throw refusal;
  }
  if (!words) throw refusal;
  return words;
}
