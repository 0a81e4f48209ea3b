// Made-up secrets are put together here, so that no scanner takes this repository's own text for a leak.
import { generateKeyPairSync } from 'node:crypto';

export const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
export const OTHER_TOKEN = ['ghp', 'Zq81LmT0vBn4Hs7YcKe2RaW9uDf6GjP3xNoi'].join('_');

export function privateKey() {
  return generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  });
}

export const SCANNED = {
  stages: { review: { scan: { uses: 'scan' } } },
  gates: { commit: { require: ['scan'] } },
};

/** Runs `gstack scan`. `found` lists each finding as `rule file:line`, and `blocks` those that fail it. */
export function scan(folder, ...args) {
  const result = folder.gstack('scan', '--json', ...args);
  const { findings = [], ...rest } = result.json();
  const name = ({ rule, file, line }) => `${rule} ${file}${line ? `:${line}` : ''}`;
  const blocks = findings.filter(({ severity }) => severity === 'high' || severity === 'critical');
  return { ...result, ...rest, findings, found: findings.map(name), blocks: blocks.map(name) };
}

/** The text of every local record. */
export function recordsText(repo) {
  const payloads = repo.records('.gstack/ledger/local').map((path) => JSON.parse(repo.read(path)).payload);
  return payloads.map((payload) => Buffer.from(payload, 'base64').toString()).join('\n');
}
