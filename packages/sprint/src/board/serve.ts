import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { LIMITS } from '@gstack/core';
import { boardPage, sentPage } from './page.ts';
import type { Variant } from './variants.ts';

export interface BoardAnswer {
  /** Null when none of them will do. */
  choice: Variant | null;
  comment: string;
  variants: (Variant & { comment: string })[];
}

export interface Board {
  url: string;
  answer: Promise<BoardAnswer>;
  close(): void;
}

const BOARD_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-src 'self'; form-action 'self'";
// A variant may run scripts, but as a stranger to the board, whose address it never learns.
const VARIANT_POLICY = 'sandbox allow-scripts';

/** Serves the variants side by side, on loopback and at an address that cannot be guessed. */
export async function serveBoard(variants: Variant[], port = 0): Promise<Board> {
  const [boardPath, variantsPath] = [secretPath(), secretPath()];
  const addressOf = ({ label }: Variant) => `${variantsPath}/${label}`;
  const server = createServer();
  const answer = new Promise<BoardAnswer>((resolve) => {
    const respond = async (request: IncomingMessage, response: ServerResponse) => {
      const variant = variants.find((each) => addressOf(each) === request.url);
      if (variant) return send(response, 200, await readFile(variant.file), VARIANT_POLICY);
      if (request.url !== boardPath) return send(response, 404, 'Not found.');
      if (request.method !== 'POST') return send(response, 200, boardPage(variants, addressOf));
      if (!(Number(request.headers['content-length']) <= LIMITS.answerBytes))
        return send(response, 413, 'That is too much text. Go back, and shorten it.');
      const given = answerIn(new URLSearchParams(await text(request)), variants);
      if (!given) return send(response, 400, 'Go back, and choose a variant.');
      response.on('close', () => resolve(given));
      return send(response, 200, sentPage());
    };
    server.on('request', (request, response) =>
      respond(request, response).catch(() => send(response, 500, 'This could not be read.')),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${boardPath}`;
  return { url, answer, close: () => server.close().closeAllConnections() };
}

function answerIn(form: URLSearchParams, variants: Variant[]): BoardAnswer | undefined {
  const field = (name: string) => (form.get(name) ?? '').replaceAll('\r\n', '\n').trim();
  const choice = form.has('none') ? null : variants.find(({ label }) => label === field('choice'));
  if (choice === undefined) return undefined;
  const commented = variants.map((variant) => ({ ...variant, comment: field(`comment-${variant.label}`) }));
  return { choice, comment: field('comment'), variants: commented };
}

function send(response: ServerResponse, status: number, body: string | Buffer, policy = BOARD_POLICY): void {
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': policy,
    'referrer-policy': 'no-referrer',
    'cache-control': 'no-store',
  };
  response.writeHead(status, headers).end(body);
}

function secretPath(): string {
  return `/${randomBytes(16).toString('hex')}`;
}
