const CAPACITY = 10_000;
const LONGEST_KEY = 1000;

/** Remembers the answers of a pure function. It skips long texts and forgets all when full, so memory stays bounded. */
export function memo<Key extends string | number, Value>(
  compute: (key: Key) => Value,
  longestKey = LONGEST_KEY,
): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (typeof key === 'string' && key.length > longestKey) return compute(key);
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= CAPACITY) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

/** Remembers the answer for an object that nobody changes, for as long as that object lives. */
export function memoOf<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
