/** The value kept under `key`, computed at the first asking. */
export function cached<Key, Value>(
  cache: Pick<Map<Key, Value>, 'has' | 'get'> & { set(key: Key, value: Value): unknown },
  key: Key,
  compute: () => Value,
): Value {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as Value;
}
