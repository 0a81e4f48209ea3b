// Files that are a problem by their name or size.
import { posix } from 'node:path';
import { isEnvFile, isKeyFile, sha256 } from '@gstack/core';
import { type Hit, isTestOrExample, lineFinder, MB, type Source } from './source.ts';

const HUGE_BINARY = 5 * MB;
const LARGE_BINARY = MB;
const SECRET_SETTING =
  /^[ \t]*(?:export )?(?!\w*PUBLIC|\w*PUBLISHABLE)\w*(?:SECRET|TOKEN|PASSWORD|PASSWD|_PASS|_KEY|APIKEY)\w*[ \t]*=[ \t]*["']?(?!\$|encrypted:)[^\s"'#]{4,}/gim;

/** Files that hold secrets by their nature. `text` is undefined for a binary file. */
export function leakHits({ path, bytes = Buffer.alloc(0) }: Source, text: string | undefined): Hit[] {
  const name = posix.basename(path);
  const severity = isTestOrExample(path) ? 'medium' : 'high';
  const common = {
    severity,
    file: path,
    fix: 'Untrack it with git rm --cached, and list it in .gitignore.',
  } as const;
  const isPemKey = /\.(pem|key)$/i.test(name) && /PRIVATE KEY-----/.test(text ?? '');
  if (isPemKey || isKeyFile(path)) {
    const message = 'This file holds a private key or a password.';
    return [{ ...common, rule: 'key-file', message, identity: sha256(text?.replaceAll('\r', '') ?? bytes) }];
  }
  if (!isEnvFile(path)) return [];

  // PowerShell's `>` writes UTF-16, which counts as binary. The name alone still tells what the file is.
  const lineAt = lineFinder(text ?? '');
  const settings = [...(text ?? '').matchAll(SECRET_SETTING)].map((match): Hit => {
    const message = 'This sets a secret in a tracked environment file.';
    return { ...common, rule: 'env-file', message, line: lineAt(match.index), identity: match[0].trim() };
  });
  // Frameworks ask for .env.production and the like to be tracked, with public settings only.
  const isPersonal = name === '.env' || name.endsWith('.local');
  const message = 'An environment file is for one machine, and tends to collect secrets.';
  const whole: Hit = {
    ...common,
    rule: 'env-file',
    severity: isPersonal ? severity : 'medium',
    message,
    identity: name,
  };
  return [whole, ...settings];
}

/** For a file that is binary, or too large to read. */
export function sizeHits({ path, size }: Source): Hit[] {
  if (size < LARGE_BINARY) return [];
  return [
    {
      rule: 'large-file',
      severity: size >= HUGE_BINARY ? 'high' : 'medium',
      message: `This file has ${(size / MB).toFixed(1)} MB, and every clone will carry it for good.`,
      file: path,
      fix: 'Keep it in Git LFS, or out of the repository.',
      identity: String(size),
    },
  ];
}
