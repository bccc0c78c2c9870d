export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const LIMITS = {
  depth: 64,
  argumentChars: 1_000_000,
  resultChars: 4_000_000,
  eventChars: 32_000_000,
} as const;

export function isObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // Plain objects from another realm have another Object.prototype.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The value of a JSON text, or undefined. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One text for one value, whatever the order of its keys. Throws for anything that JSON would not keep. */
export function canonical(value: unknown, depth = 0): string {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (depth >= LIMITS.depth) throw new TypeError(`it is nested more than ${LIMITS.depth} levels deep`);
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += (text && ',') + canonical(item, depth + 1);
    return `[${text}]`;
  }
  if (!isObject(value)) {
    const kind = typeof value === 'object' ? `a ${value.constructor?.name}` : String(value);
    throw new TypeError(`it holds ${kind.slice(0, 40)}, which is not plain JSON`);
  }
  for (const key of Object.keys(value).sort()) {
    const field = value[key];
    if (field !== undefined) text += `${text && ','}${JSON.stringify(key)}:${canonical(field, depth + 1)}`;
  }
  return `{${text}}`;
}

/** Whether `value` has the same canonical text as `json`. */
export function sameJson(json: unknown, value: unknown): boolean {
  if (json === value) return true;
  if (Array.isArray(json))
    return Array.isArray(value) && json.length === value.length && json.every((item, at) => sameJson(item, value[at]));
  if (!isObject(json) || !isObject(value)) return false;
  return (
    Object.keys(json).every((key) => sameJson(json[key], Object.hasOwn(value, key) ? value[key] : undefined)) &&
    Object.keys(value).every((key) => Object.hasOwn(json, key) || value[key] === undefined)
  );
}

const texts = new WeakMap<JsonObject, string>();

/** `canonical`, remembered for each object: the arguments in an event never change, and every rule compares them. */
export function scopeText(args: JsonObject, known?: string): string {
  let text = texts.get(args);
  if (text === undefined) {
    text = known ?? canonical(args);
    texts.set(args, text);
  }
  return text;
}

/** Whether `value` nests deeper than `limit`. It stops there, so a cycle or a hostile file cannot exhaust the stack. */
export function tooDeep(value: unknown, limit: number = LIMITS.depth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (limit === 0) return true;
  for (const item of Array.isArray(value) ? value : Object.values(value)) if (tooDeep(item, limit - 1)) return true;
  return false;
}

/** A deep copy of plain JSON. `structuredClone` takes many times as long. */
export function copyOf<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  // A copy has the type of its original.
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  const copy = { ...value };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyOf(copy[key]);
  return copy;
}

export const keysOfBoth = (one: JsonObject, other: JsonObject): string[] => [
  ...new Set([...Object.keys(one), ...Object.keys(other)]),
];

/** The keys under which two objects differ, with those that only one of them has. */
export function differingKeys(one: JsonObject, other: JsonObject): string[] {
  const keys = Object.keys(one).filter((key) => !Object.hasOwn(other, key) || !sameJson(one[key], other[key]));
  for (const key of Object.keys(other)) if (!Object.hasOwn(one, key)) keys.push(key);
  return keys;
}
