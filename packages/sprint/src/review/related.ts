import { posix } from 'node:path';

const TEST_NAME = /^test_|[._-](test|spec)(?=\.\w+$)/;

const stemOf = (path: string) => posix.basename(path).replace(TEST_NAME, '').replace(/\..*/, '');

/** Files in the order of their paths, but each test beside the file that it is named after. */
export function relatedTogether<T extends { path: string }>(files: T[]): T[] {
  const isTest = ({ path }: T) => TEST_NAME.test(posix.basename(path));
  const sources = new Map(
    files.flatMap((file, at) => (isTest(file) ? [] : [[stemOf(file.path), at] as const])),
  );
  const placed = files.map((file, at) => {
    const source = isTest(file) ? sources.get(stemOf(file.path)) : undefined;
    return { file, place: source === undefined ? at : source + 0.5 };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ file }) => file);
}
