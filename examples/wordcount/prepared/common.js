const COMMON = new Set(['a', 'an', 'and', 'of', 'the', 'to']);

export function withoutCommon(list) {
  return list.filter((word) => !COMMON.has(word));
}
