import type { Json } from '../../../../events/json.ts';
import type { Dependency, RecentRead } from '../../../guard/tool.ts';
import { isContentField, isIdentifying, plainSpelling } from './names.ts';

/** A value that may name a thing, with the name of the argument that holds it. */
type Name = { field: string; value: string };

const RECENT_MS = 3_600_000;
const MAX_NAME_CHARS = 1000;

/**
 * The reads that a write depends on: those of the last hour that share an identifying value with it, and what any other
 * read of that hour has listed under such a value. Its paired read counts at any age, and replaces the reads before it,
 * since it has shown the agent the very thing.
 */
export function dependenciesOf(
  args: Json,
  reads: readonly RecentRead[],
  paired?: { read: string; isSteady: boolean },
): Dependency[] {
  const written = namesIn(args);
  const identifiers = new Set(written.flatMap(({ field, value }) => (isIdentifying(field) ? value : [])));
  const laterPaired: RecentRead[] = [];
  const found: Dependency[][] = [];
  for (const read of reads.toReversed()) {
    const isRelated = areAboutOneThing(namesIn(read.args), written);
    if (isRelated && read.tool === paired?.read) {
      if (!laterPaired.some((later) => namesAllOf(later.args, read.args)))
        found.push([{ ...read, mayDrift: !paired.isSteady }]);
      laterPaired.push(read);
    } else if (read.ageMs < RECENT_MS && laterPaired.length === 0) {
      found.push((isRelated ? [undefined] : [...identifiers]).map((about) => ({ ...read, about, mayDrift: true })));
    }
  }
  return found.reverse().flat();
}

function namesIn(value: Json, field = ''): Name[] {
  if (Array.isArray(value)) return value.flatMap((item) => namesIn(item, field));
  if (typeof value === 'object' && value) return Object.entries(value).flatMap(([key, item]) => namesIn(item, key));
  const isName =
    typeof value === 'string'
      ? value !== '' && value.length <= MAX_NAME_CHARS && !isContentField(field)
      : typeof value === 'number' && isIdentifying(field);
  return isName ? [{ field, value: plainSpelling(String(value)) }] : [];
}

/** A relative path may be the end of an absolute one. */
const isSameName = (a: string, b: string) => a === b || isEndOf(a, b) || isEndOf(b, a);
const isEndOf = (relative: string, absolute: string) =>
  /^(?:[a-z]:)?\//.test(absolute) && absolute.endsWith(`/${relative}`);

function areAboutOneThing(read: Name[], written: Name[]): boolean {
  const matches = read.filter((one) =>
    written.some(
      (other) =>
        (one.field === other.field || isIdentifying(one.field) || isIdentifying(other.field)) &&
        isSameName(one.value, other.value),
    ),
  );
  // Two issues of one repository share `repo`, and differ in `issue_number`.
  const differs = ({ field }: Name) =>
    isIdentifying(field) &&
    written.some((other) => other.field === field) &&
    !matches.some((match) => match.field === field);
  return matches.length > 0 && !read.some(differs);
}

/** Whether the later read names everything that the earlier one did, and asks for no smaller part of it. */
const namesAllOf = (later: RecentRead['args'], earlier: RecentRead['args']): boolean =>
  Object.keys(later).every((field) => field in earlier) &&
  namesIn(earlier).every((one) => namesIn(later).some((other) => isSameName(one.value, other.value)));
