import type { Json, JsonObject } from '../../events/json.ts';

/** A mail to the same person, with a new subject and a new body, must still count as alike. */
const ALIKE_FROM = 0.25;

/** Of some earlier calls, those whose arguments look like `scope`. The most alike comes first. */
export function lookalikes<Call extends { scope: JsonObject }>(scope: JsonObject, calls: Call[]): Call[] {
  const fields = [...wordsByField(scope)];
  const compared = calls.map((call) => {
    const theirs = wordsByField(call.scope);
    return { call, shares: fields.map(([key, words]) => sharedPart(words, theirs.get(key) ?? new Set())) };
  });
  // A field that every call shares says little about which of them is being retried.
  const totals = fields.map((_, field) => sum(compared.map(({ shares }) => shares[field] ?? 0)));
  const rank = (shares: number[]) => sum(shares.map((share, field) => share / (totals[field] || 1)));
  return compared
    .filter(({ shares }) => sum(shares) >= ALIKE_FROM * fields.length)
    .sort((one, other) => rank(other.shares) - rank(one.shares))
    .map(({ call }) => call);
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** Empty fields are left out. */
const wordsByField = (scope: JsonObject): Map<string, Set<string>> =>
  new Map(
    Object.entries(scope)
      .map(([key, value]) => [key, new Set(wordsOf(value))] as const)
      .filter(([, words]) => words.size > 0),
  );

function wordsOf(value: Json): string[] {
  if (value === null) return [];
  if (typeof value === 'object') return Object.values(value).flatMap(wordsOf);
  return String(value).toLowerCase().match(/\S+/g) ?? [];
}

/** From 0, for no word in common, to 1. */
function sharedPart(ours: Set<string>, theirs: Set<string>): number {
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / (ours.size + theirs.size - shared);
}
