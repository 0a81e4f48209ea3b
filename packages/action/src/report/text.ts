// File names, test output and a model's words must stay text wherever GitHub shows them.
import { stripVTControlCharacters } from 'node:util';
import { escapeMarkdown, printable } from '@gstack/core';

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** The last lines of a program's output, without colours or control characters. */
export function lastLines(output: string, count: number): string {
  const lines = stripVTControlCharacters(output)
    .trim()
    .split(/\r*\n|\r/);
  return lines
    .slice(-count)
    .map((line) => shorten(printable(line.replaceAll('\t', '    ')), 200))
    .join('\n');
}

function escaped(text: string): string {
  return text.replace(/[&<>`*_~[\]\\|$@#\n]|:(?=\/\/)|(?<=www)\./gi, (char) => `&#${char.charCodeAt(0)};`);
}

export function prose(text: string, most = 300): string {
  return escapeMarkdown(shorten(text, most));
}

/** Can be copied as it stands: GitHub looks for no mention inside code. */
export function code(text: string, most = 200): string {
  return `<code>${escaped(printable(shorten(text, most)))}</code>`;
}

export function block(text: string): string {
  return `<pre>${escaped(text)}</pre>`;
}
