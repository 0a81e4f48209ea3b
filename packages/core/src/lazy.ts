/** Computes a value when it is first asked for. Each git call that a gate can skip saves milliseconds. */
export function once<T>(compute: () => T): () => T {
  let cached: { value: T } | undefined;
  return () => {
    cached ??= { value: compute() };
    return cached.value;
  };
}

export function remembered<K, T>(cache: Map<K, T>, key: K, compute: () => T): T {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as T;
}
