import { GstackError } from '@gstack/core';

/** One of `count` parts, numbered from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface Piece extends Shard {
  check: string;
}

export function piecesOf(check: string, count: number): Piece[] {
  return Array.from({ length: count }, (_, at) => ({ check, index: at + 1, count }));
}

/** `unit`, or `qa.2of4`. It also names an artifact, which may hold no colon or slash. */
export function nameOf({ check, index, count }: Piece): string {
  return count > 1 ? `${check}.${index}of${count}` : check;
}

/** Reads names with spaces between them. */
export function parsePieces(names: string): Piece[] {
  return (names.match(/\S+/g) ?? []).map((name) => {
    const [, check, index = '1', count = '1'] =
      /^([\w-]+)(?:\.([1-9]\d{0,2})of([1-9]\d{0,2}))?$/.exec(name) ?? [];
    if (check && Number(index) <= Number(count)) return { check, index: Number(index), count: Number(count) };
    throw new GstackError('usage', `"${name}" is not a piece of work, such as unit or qa.2of4.`, {
      fix: 'Pass on what the plan step lists.',
    });
  });
}
