import { findSecrets, MASK } from '@gstack/core';
import { type Hit, isTestOrExample, lineFinder } from './source.ts';

export const SECRET = 'secret';

const PLACEHOLDER = /x{8}|0{16}|your[_-]|[_-]here\b|placeholder|redacted|\$\{/i;
const LOCAL_ADDRESS = /@(?:127\.0\.0\.1|[\w-]+)(?![\w.-])/;

export function secretHits(text: string, file: string): Hit[] {
  const lineAt = lineFinder(text);
  return findSecrets(text, file).map(({ kind, value, start }) => {
    const isKey = value.includes('PRIVATE KEY');
    const isAddress = /^[\w+:]+:\/\/[^/]*@/.test(value);
    const madeUp =
      (!isKey && PLACEHOLDER.test(isAddress ? value.replace(/@.*/s, '') : value)) ||
      (isAddress && LOCAL_ADDRESS.test(value)) ||
      ((isKey || isAddress) && isTestOrExample(file));
    return {
      rule: SECRET,
      severity: madeUp ? 'medium' : 'critical',
      message: `This looks like a secret (${kind}): ${MASK}`,
      file,
      line: lineAt(start),
      fix: 'Read it from the environment. If it has left this machine, revoke it.',
      identity: value.replaceAll('\r', ''),
    };
  });
}
