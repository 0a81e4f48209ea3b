// One change is judged many times over: by `status`, by `run`, by the shim and by each hook. Objects never change,
// so what git has said of them is kept, and a repeated question starts no process.
import { sha256 } from '../digest.ts';
import { readKeyed, writeKeyed } from '../system/cache.ts';
import { buildStamp } from '../system/places.ts';
import type { Repo } from './repo.ts';

const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
const LONGEST_LIST = 2000;

interface Question {
  /** What it is about. A name such as `HEAD` can move, so then nothing is kept. */
  objects: string[];
  /** All else that the answer depends on. */
  asked: unknown[];
}

/** The answer must be plain data, and depend on nothing but the question. */
export function recall<T>(repo: Repo, { objects, asked }: Question, answer: () => T): T {
  if (repo.ci || !objects.every((id) => OBJECT_ID.test(id))) return answer();
  const key = sha256(JSON.stringify([buildStamp(), repo.root, objects, asked]));
  // A fixed number of slots bounds the cache: a new answer takes an old one's place.
  const slot = `answers/${key.slice(0, 2)}/${key[2]}`;
  const known = readKeyed<T>(slot, key);
  if (known !== undefined) return known;
  const value = answer();
  if (value !== undefined && !(Array.isArray(value) && value.length > LONGEST_LIST))
    writeKeyed(slot, key, value);
  return value;
}
