import { spawnSync } from 'node:child_process';
import { createPrivateKey, generateKeyPairSync, type JsonWebKey } from 'node:crypto';
import { existsSync, linkSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { GstackError, systemCode } from '../errors.ts';
import type { Repo } from '../git/repo.ts';
import { loadSettings } from '../settings/load.ts';
import { isDenied } from '../system/faults.ts';
import { readText, uniqueName, writeAtomic } from '../system/files.ts';
import { userConfigFolder } from '../system/places.ts';
import { scratchFile } from '../system/scratch.ts';
import { shellQuote } from '../text.ts';
import { findPublicKey } from './signers.ts';
import { encodePublicKey, keyLine, signSsh } from './sshsig.ts';

export interface Signer {
  /** The base64 word of an OpenSSH key line. */
  publicKey: string;
  sign(message: Buffer, namespace: string): string;
}

export async function machineKeyPath(): Promise<string> {
  return resolve(userConfigFolder(), expandHome((await loadSettings()).key ?? 'key.json'));
}

/** Undefined until this machine has signed something. */
export async function findMachineKey(): Promise<Signer | undefined> {
  const path = await machineKeyPath();
  return existsSync(path) ? readKey(path) : undefined;
}

/** This machine's key, made on first use. */
export async function machineKey(): Promise<Signer> {
  const path = await machineKeyPath();
  try {
    if (!existsSync(path)) createKey(path);
  } catch (cause) {
    if (!isDenied(cause)) throw cause;
    throw new GstackError('state', `This machine has no signing key yet, and ${path} cannot be written.`, {
      fix: 'Run `gstack key show` once outside any sandbox, or set XDG_CONFIG_HOME to a folder of your own.',
      cause,
    });
  }
  return readKey(path);
}

function createKey(path: string): void {
  const draft = `${path}.${uniqueName()}`;
  const jwk = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
  writeAtomic(draft, `${JSON.stringify(jwk)}\n`, { mode: 0o600, flush: true });
  try {
    // Unlike a rename, a link fails if another process got there first, so all end up with one key.
    linkSync(draft, path);
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

function readKey(path: string): Signer {
  const text = readText(path) ?? '';
  try {
    const jwk = JSON.parse(text) as JsonWebKey;
    const publicKey = encodePublicKey(Buffer.from(jwk.x as string, 'base64url'));
    const privateKey = createPrivateKey({ format: 'jwk', key: jwk });
    return { publicKey, sign: (message, namespace) => signSsh(message, namespace, privateKey, publicKey) };
  } catch {
    // The parser's own message could quote the secret.
    throw new GstackError('state', `${path} is not a gstack key.`, {
      fix: `mv ${shellQuote(path)} ${shellQuote(`${path}.broken`)}`,
    });
  }
}

/** The SSH key that git signs this person's commits with, if it has one. */
export function personalKey(repo: Repo): Signer | undefined {
  const setting = repo.config('gpg.format') === 'ssh' ? repo.config('user.signingkey') : undefined;
  if (!setting) return undefined;
  const literal = findPublicKey(setting.replace(/^key::/, ''));
  const file = literal
    ? scratchFile('key', `${keyLine(literal)}\n`)
    : resolve(repo.root, expandHome(setting));
  const publicKey = findPublicKey(readText(`${file}.pub`) ?? readText(file) ?? '');
  if (!publicKey) {
    throw new GstackError('state', `git's user.signingKey is ${setting}, but its public key is not there.`, {
      fix: `ssh-keygen -y -f ${shellQuote(file)} > ${shellQuote(`${file}.pub`)}`,
    });
  }
  const program = repo.config('gpg.ssh.program') ?? 'ssh-keygen';
  return { publicKey, sign: (message, namespace) => signWithOpenSsh(program, file, message, namespace) };
}

function signWithOpenSsh(program: string, keyFile: string, message: Buffer, namespace: string): string {
  const file = scratchFile('approval', message);
  // The terminal stays attached, for a passphrase or the touch of a hardware key.
  spawnSync(program, ['-Y', 'sign', '-n', namespace, '-f', keyFile, file], {
    stdio: ['inherit', 'ignore', 'inherit'],
  });
  const signature = readText(`${file}.sig`);
  if (signature) return signature;
  throw new GstackError('tool', `${program} did not sign with your git signing key.`, {
    fix: 'Unlock the key, or add it to your agent with ssh-add.',
  });
}

function expandHome(path: string): string {
  return path.startsWith('~/') ? join(homedir(), path.slice(2)) : path;
}
