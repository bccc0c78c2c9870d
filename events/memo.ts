const CAPACITY = 10_000;

/** Remembers the answers of a pure function, and forgets them all when full, so memory stays bounded. */
export function memo<Key extends string | number, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= CAPACITY) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
