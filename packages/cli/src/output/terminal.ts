import { writeSync } from 'node:fs';
import { systemCode } from '@gstack/core';

/** GitHub's runner obeys `::name` at the start of a line, and `##[name]` anywhere. The escapes also hold in JSON. */
export function inert(text: string): string {
  return text
    .replaceAll('##[', '##\\u005b')
    .replace(/^([^\S\r\n]|\u0085)*::/gm, (start) => `${start.slice(0, -1)}\\u003a`);
}

// Straight to the descriptor: `process.stdout` costs milliseconds to set up, which hooks cannot spare.
export function writeTo(fd: 1 | 2, text: string): void {
  let rest = Buffer.from(process.env.GITHUB_ACTIONS ? inert(text) : text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if (systemCode(error) === 'EPIPE') return;
      if (systemCode(error) !== 'EAGAIN') throw error;
    }
  }
}

/** The result, on stdout. */
export function print(text: string): void {
  writeTo(1, `${text}\n`);
}

/** Progress and side remarks, on stderr. */
export function note(text: string): void {
  writeTo(2, `${text}\n`);
}

/** One JSON document with `--json`, else the text. */
export function report(options: { json?: boolean }, data: unknown, text: () => string): void {
  print(options.json ? JSON.stringify(data, null, 2) : text());
}
