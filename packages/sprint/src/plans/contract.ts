import { posix } from 'node:path';
import { isObject, type Problem } from '@gstack/core';
import type { Artifact, Contract, Link, Truth } from './types.ts';

type Path = PropertyKey[];
type Fields = Record<string, unknown>;

const NOTHING = /^(|~|null|none|n\/a)$/i;

/** Reads a plan's frontmatter, in which every value is text, and notes each value that is of the wrong type. */
export class ContractReader {
  readonly problems: Problem[] = [];

  read(header: Fields): Contract {
    const mustHaves = this.fields(header.must_haves, ['must_haves']);
    // Artifacts and links may stand at the top level too.
    const both = <T>(key: string, read: (item: unknown, path: Path) => T | undefined) => [
      ...this.list(mustHaves[key], ['must_haves', key], read),
      ...this.list(header[key], [key], read),
    ];
    for (const key of ['phase', 'plan', 'type']) this.text(header[key], [key]);
    const closed = this.threats(header, 'threats_closed');
    return {
      title: this.text(header.title, ['title']),
      wave: this.count(header.wave, ['wave']),
      requirements: 'requirements' in header ? this.names(header.requirements, ['requirements']) : undefined,
      dependsOn: this.names(header.depends_on, ['depends_on']),
      files: this.list(header.files_modified, ['files_modified'], (item, path) => this.path(item, path)),
      truths: this.list(mustHaves.truths, ['must_haves', 'truths'], (item, path) => this.truth(item, path)),
      artifacts: both('artifacts', (item, path) => this.artifact(item, path)),
      links: both('key_links', (item, path) => this.link(item, path)),
      threatsOpen: this.threats(header, 'threats_open').filter((threat) => !closed.includes(threat)),
    };
  }

  private wrong(path: Path, message: string): undefined {
    this.problems.push({ path, message });
    return undefined;
  }

  private text(value: unknown, path: Path): string | undefined {
    if (isAbsent(value)) return undefined;
    return typeof value === 'string' ? value.trim() : this.wrong(path, 'must be text.');
  }

  private count(value: unknown, path: Path): number | undefined {
    if (isAbsent(value)) return undefined;
    return typeof value === 'string' && /^\d+$/.test(value)
      ? Number(value)
      : this.wrong(path, 'must be a whole number.');
  }

  private fields(value: unknown, path: Path): Fields {
    if (isObject(value)) return value;
    if (!isAbsent(value)) this.wrong(path, 'must be a set of keys: truths, artifacts and key_links.');
    return {};
  }

  private list<T>(value: unknown, path: Path, read: (item: unknown, path: Path) => T | undefined): T[] {
    if (Array.isArray(value)) return value.flatMap((item, at) => read(item, [...path, at]) ?? []);
    if (!isAbsent(value))
      this.wrong(path, 'must be a list. Put it in [brackets], or start each item with "- ".');
    return [];
  }

  /** Ids hold no commas, so a bare `a, b` can only be a list. */
  private names(value: unknown, path: Path): string[] {
    return this.list(typeof value === 'string' ? value.split(/\s*,\s*/) : value, path, (item, at) =>
      this.text(item, at),
    );
  }

  private path(value: unknown, path: Path): string | undefined {
    // A remark may follow the path: `src/a.ts (new)`.
    const written = this.text(value, path)?.replace(/ +\([^/]*\)$/, '');
    const normal = written && posix.normalize(written.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
    if (!normal || !/^(\/|~\/|[a-z]:\/|\.\.(\/|$)|\.git(\/|$))/i.test(normal)) return normal;
    return this.wrong(path, `is outside the repository: ${written}. Give a path from its top.`);
  }

  private truth(value: unknown, path: Path): Truth | undefined {
    if (!isObject(value)) {
      const text = this.text(value, path);
      return text ? { text } : undefined;
    }
    const { run, ...rest } = value;
    const [[key, said] = []] = Object.entries(rest);
    if (isObject(said) && 'run' in said) return this.truth({ truth: key, run: said.run }, path);
    // With no `run`, this is a sentence with a colon in it, which YAML took for a key.
    if (run === undefined) return { text: sentenceOf(rest) };
    const command =
      typeof run === 'string' && run.trim() ? run : this.wrong([...path, 'run'], 'must be a shell command.');
    const text = isAbsent(said) ? key : sentenceOf(said);
    return text ? { text, run: command } : this.wrong(path, 'needs its sentence, under truth, beside run.');
  }

  private artifact(value: unknown, path: Path): Artifact | undefined {
    const fields = isObject(value) ? value : { path: value };
    if (isAbsent(fields.path)) return this.wrong(path, 'needs a path.');
    const file = this.path(fields.path, [...path, 'path']);
    const wanted = [fields.contains, fields.exports].flat().filter((each) => typeof each === 'string');
    const minLines = this.count(fields.min_lines, [...path, 'min_lines']);
    return file
      ? { path: file, provides: sentenceOf(fields.provides), contains: wanted.filter(Boolean), minLines }
      : undefined;
  }

  private link(value: unknown, path: Path): Link | undefined {
    if (!isObject(value) || !('from' in value))
      return isAbsent(value) ? undefined : { text: sentenceOf(value) };
    const [from, to, pattern] = ['from', 'to', 'pattern'].map((key) => this.text(value[key], [...path, key]));
    return { text: `${from} to ${to}${value.via ? `, by ${sentenceOf(value.via)}` : ''}`, from, to, pattern };
  }

  /** A list of threats, or only their number. */
  private threats(header: Fields, key: string): string[] {
    const value = header[key];
    if (typeof value === 'string' && /^\d+$/.test(value))
      return Number(value) > 0 ? [`${value} under ${key}`] : [];
    return this.list(
      value,
      [key],
      (item) => sentenceOf(isObject(item) && item.id ? item.id : item) || undefined,
    );
  }
}

function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && NOTHING.test(value.trim()));
}

export function sentenceOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(sentenceOf).join(', ');
  if (!isObject(value)) return String(value ?? '').trim();
  return Object.entries(value)
    .map(([key, each]) => `${key}: ${sentenceOf(each)}`)
    .join('; ');
}
