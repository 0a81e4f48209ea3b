import { rmSync, statSync } from 'node:fs';
import { digestOf, sha256 } from '../digest.ts';
import type { Repo } from '../git/repo.ts';
import { once, remembered } from '../lazy.ts';
import { LOCAL_LEDGER_FOLDER, RECORD_SUFFIX } from '../paths.ts';
import { keptAnchor } from '../review/anchor.ts';
import { ignoredFolder, listFolder, uniqueName, writeAtomic } from '../system/files.ts';
import { Entry, readRecordFile } from './entry.ts';
import { sealEnvelope } from './envelope.ts';
import type { Signer } from './keys.ts';
import type { KeptFinding, RecordOf } from './record.ts';
import type { Trust } from './trust.ts';

const KEPT_RUNS = 1000;
const KEPT_PROGRESS = 300;
/** The key of every progress record of a check. A run's key is its content id. */
export const PROGRESS = 'progress';

type LocalRecord = RecordOf<'run' | 'progress' | 'document'>;

interface Named {
  id: string;
  definition: string;
}

/**
 * The ignored part of the ledger. A file is named `<check>.<key>.<count>.<unique>`; the count says
 * which of two records is newer, because clocks can be wrong.
 */
export class LocalLedger {
  private readonly repo: Repo;
  private readonly trust: Trust;
  private readonly read = new Map<string, Entry>();
  private names = once(() => this.list());

  constructor(repo: Repo, trust: Trust) {
    this.repo = repo;
    this.trust = trust;
  }

  /** Newest first. Of two that were written at once, a pass comes last. */
  find(check: Named, key: string): Entry[] {
    const prefix = prefixOf(check, key);
    const names = this.names().filter((name) => name.startsWith(prefix));
    const passed = (name: string) => Number(this.entry(name).record?.result === 'passed');
    return names
      .sort((a, b) => countOf(b) - countOf(a) || passed(a) - passed(b))
      .map((name) => this.entry(name));
  }

  /** The latest records of a check, on any content. */
  latest(id: string, most: number): Entry[] {
    const names = this.names().filter((name) => name.startsWith(`${id}.`));
    return this.oldestFirst(names)
      .slice(-most)
      .reverse()
      .map((name) => this.entry(name));
  }

  hasAnyFor(id: string): boolean {
    return this.names().some((name) => name.startsWith(`${id}.`));
  }

  all(): Entry[] {
    return this.names().map((name) => this.entry(name));
  }

  add(record: LocalRecord, signer: Signer): string {
    const prefix = prefixOf({ id: record.check, definition: record.definition }, keyOf(record));
    const before = this.list();
    const earlier = before.filter((name) => name.startsWith(prefix));
    const name = `${prefix}${Math.max(0, ...earlier.map(countOf)) + 1}.${uniqueName()}${RECORD_SUFFIX}`;
    try {
      const folder = ignoredFolder(this.repo.path(LOCAL_LEDGER_FOLDER), this.repo.cacheFolder());
      writeAtomic(`${folder}/${name}`, sealEnvelope(withoutSource(record), [signer]));
    } catch (error) {
      // On a full disk, the failure must still keep an older pass from opening a gate.
      if (record.type === 'run' && record.result === 'failed') this.remove(earlier);
      throw error;
    }
    this.prune(
      before.filter((each) => !isProgress(each)),
      KEPT_RUNS,
    );
    this.prune(before.filter(isProgress), KEPT_PROGRESS);
    this.trust.ownKey = signer.publicKey;
    this.names = once(() => this.list());
    return `${LOCAL_LEDGER_FOLDER}/${name}`;
  }

  private list(): string[] {
    if (this.repo.ci) return [];
    return listFolder(this.repo.path(LOCAL_LEDGER_FOLDER)).filter((name) => name.endsWith(RECORD_SUFFIX));
  }

  private entry(name: string): Entry {
    const path = `${LOCAL_LEDGER_FOLDER}/${name}`;
    return remembered(
      this.read,
      name,
      () => new Entry(path, readRecordFile(this.repo.path(path)), this.trust),
    );
  }

  private prune(names: string[], kept: number): void {
    if (names.length < kept * 1.2) return;
    const old = this.oldestFirst(names).slice(0, -kept);
    // File times can be wrong, and a failure must never go before the pass that it outranks.
    const byCount = (a: string, b: string) => countOf(a) - countOf(b);
    const newestGone = new Map(old.sort(byCount).map((name) => [seriesOf(name), countOf(name)]));
    this.remove(
      names.filter((name) => countOf(name) <= (newestGone.get(seriesOf(name)) ?? -1)).sort(byCount),
    );
  }

  private remove(names: string[]): void {
    for (const name of names) rmSync(this.repo.path(LOCAL_LEDGER_FOLDER, name), { force: true });
  }

  private oldestFirst(names: string[]): string[] {
    const aged = names.map((name) => {
      const path = this.repo.path(LOCAL_LEDGER_FOLDER, name);
      return { name, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
    });
    return aged.sort((a, b) => a.time - b.time).map(({ name }) => name);
  }
}

/** A reviewer's findings, less the source text that they point at: it may be a secret. */
function withoutSource(record: LocalRecord): LocalRecord {
  if (record.type === 'run') return record;
  const findings = (record.findings as KeptFinding[]).map(({ quote: _quote, anchor, ...finding }) => ({
    ...finding,
    anchor: anchor && keptAnchor(anchor),
  }));
  return { ...record, findings };
}

function keyOf(record: LocalRecord): string {
  if (record.type === 'document') return digestOf(record.documents);
  return record.type === 'run' ? record.content : PROGRESS;
}

function prefixOf({ id, definition }: Named, key: string): string {
  return `${id}.${key === PROGRESS ? `${PROGRESS}-` : ''}${sha256(definition + key).slice(0, 20)}.`;
}

function isProgress(name: string): boolean {
  return name.includes(`.${PROGRESS}-`);
}

function seriesOf(name: string): string {
  return name.split('.', 2).join('.');
}

function countOf(name: string): number {
  return Number(name.split('.')[2]) || 0;
}
