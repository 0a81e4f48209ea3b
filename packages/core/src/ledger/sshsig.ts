// The SSH signature format (OpenSSH's PROTOCOL.sshsig), so that `ssh-keygen -Y verify` can check a record.
import { spawnSync } from 'node:child_process';
import { createHash, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { remembered } from '../lazy.ts';
import { scratchFile } from '../system/scratch.ts';

const MAGIC = Buffer.from('SSHSIG');
const VERSION = Buffer.from([0, 0, 0, 1]);
const ED25519 = 'ssh-ed25519';
const ARMOUR = /^-----BEGIN SSH SIGNATURE-----\s([A-Za-z0-9+/=\s]+)-----END SSH SIGNATURE-----\s*$/;

function pack(...fields: (string | Uint8Array)[]): Buffer {
  return Buffer.concat(
    fields.flatMap((field) => {
      const bytes = Buffer.from(field);
      const length = Buffer.alloc(4);
      length.writeUInt32BE(bytes.length);
      return [length, bytes];
    }),
  );
}

/** The length-prefixed fields that fill the buffer exactly; none if they do not. */
function unpack(buffer: Buffer): Buffer[] {
  const fields: Buffer[] = [];
  let at = 0;
  while (at + 4 <= buffer.length && fields.length < 16) {
    const end = at + 4 + buffer.readUInt32BE(at);
    fields.push(buffer.subarray(at + 4, end));
    at = end;
  }
  return at === buffer.length ? fields : [];
}

function signedBytes(message: Buffer, namespace: string, hash: string): Buffer {
  return Buffer.concat([MAGIC, pack(namespace, '', hash, createHash(hash).update(message).digest())]);
}

/** A raw Ed25519 public key as the base64 word of an OpenSSH key line. */
export function encodePublicKey(raw: Buffer): string {
  return pack(ED25519, raw).toString('base64');
}

/** The type that a key names inside itself. Undefined for one that is cut short or is no key. */
export function keyType(publicKey: string): string | undefined {
  const [type, body] = unpack(Buffer.from(publicKey, 'base64'));
  return body && String(type);
}

/** `ssh-ed25519 AAAA..` */
export function keyLine(publicKey: string): string {
  return `${keyType(publicKey)} ${publicKey}`;
}

export function fingerprint(publicKey: string): string {
  return `SHA256:${createHash('sha256').update(publicKey, 'base64').digest('base64').replace(/=+$/, '')}`;
}

export function signSsh(
  message: Buffer,
  namespace: string,
  privateKey: KeyObject,
  publicKey: string,
): string {
  const signature = pack(ED25519, sign(null, signedBytes(message, namespace, 'sha512'), privateKey));
  const body = pack(Buffer.from(publicKey, 'base64'), namespace, '', 'sha512', signature);
  const lines = Buffer.concat([MAGIC, VERSION, body])
    .toString('base64')
    .replace(/.{1,70}/g, '$&\n');
  return `-----BEGIN SSH SIGNATURE-----\n${lines}-----END SSH SIGNATURE-----\n`;
}

/** The public key that signed this message in this namespace, or undefined. Says nothing of trust. */
export function verifySsh(message: Buffer, namespace: string, armoured: string): string | undefined {
  const blob = Buffer.from(ARMOUR.exec(armoured)?.[1] ?? '', 'base64');
  const header = Buffer.concat([MAGIC, VERSION]);
  if (!blob.subarray(0, header.length).equals(header)) return undefined;
  const [key, signedFor, reserved, hash, signature, extra] = unpack(blob.subarray(header.length));
  if (!key || !signature || extra || reserved?.length !== 0 || String(signedFor) !== namespace)
    return undefined;
  if (String(hash) !== 'sha512' && String(hash) !== 'sha256') return undefined;

  const valid =
    keyType(key.toString('base64')) === ED25519
      ? verifyEd25519(signedBytes(message, namespace, String(hash)), key, signature)
      : verifyWithOpenSsh(message, namespace, armoured);
  return valid ? key.toString('base64') : undefined;
}

// A whole ledger is signed by a few keys.
const publicKeys = new Map<string, KeyObject>();

function verifyEd25519(signed: Buffer, key: Buffer, signature: Buffer): boolean {
  const [, raw] = unpack(key);
  const [type, bytes] = unpack(signature);
  if (raw?.length !== 32 || String(type) !== ED25519 || !bytes) return false;
  const x = raw.toString('base64url');
  const publicKey = remembered(publicKeys, x, () =>
    createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } }),
  );
  return verify(null, signed, publicKey, bytes);
}

// A person's own key may be RSA, ECDSA or on a hardware token.
function verifyWithOpenSsh(message: Buffer, namespace: string, armoured: string): boolean {
  const args = ['-Y', 'check-novalidate', '-n', namespace, '-s', scratchFile('signature', armoured)];
  return spawnSync('ssh-keygen', args, { input: message }).status === 0;
}
