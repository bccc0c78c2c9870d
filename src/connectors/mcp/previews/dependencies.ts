import type { Json } from '../../../../events/json.ts';
import type { Dependency, RecentRead } from '../../../guard/tool.ts';
import type { Pairing } from '../../config-schema.ts';
import { isContentField, isIdentifying, isIndirect, plainSpelling } from './names.ts';

/** A value that may name a thing, with the name of the argument that holds it. */
type Name = { field: string; value: string };

const RECENT_MS = 3_600_000;
const MAX_NAME_CHARS = 1000;

/** A write's paired read, and whether that is known to give the same result twice. */
type Paired = { pairing: Pairing; isSteady: boolean };

/**
 * The reads that a write depends on: those of the last hour that share an identifying value with it, and what any other
 * read of that hour has listed under such a value. Its paired read counts at any age. If that has shown the agent the
 * whole of what the write replaces, the reads before it no longer count.
 */
export function dependenciesOf(args: Json, reads: readonly RecentRead[], paired?: Paired): Dependency[] {
  const written = namesIn(args);
  const identifiers = written.filter(({ field }) => isIdentifying(field));
  const start = reads.findLastIndex((read) => paired && showsWhole(read, paired.pairing, written));
  return reads.slice(Math.max(start, 0)).flatMap((read) => {
    const named = namesIn(read.args);
    const isRelated = areAboutOneThing(named, written);
    const isPaired = isRelated && read.tool === paired?.pairing.read;
    if (!isPaired && read.ageMs >= RECENT_MS) return [];
    const dependency = { ...read, mayDrift: !(isPaired && paired.isSteady) };
    // Of a read of many things, only those that the write names are compared.
    const isOfMany = !isRelated || Object.values(read.args).some((value) => Array.isArray(value) && value.length > 1);
    const meant = isRelated ? named.filter((one) => isAmong(one, written)) : identifiers;
    const listed = isOfMany ? meant.filter(({ value }) => read.listed(value)) : [];
    if (isRelated && listed.length < meant.length) return dependency;
    return listed.map(({ value }) => ({ ...dependency, about: value }));
  });
}

/** Whether this is the paired read, of all that the write names, with no argument such as `head` that shows less. */
function showsWhole({ tool, args }: RecentRead, { read, args: sources }: Pairing, written: Name[]): boolean {
  if (tool !== read || isIndirect(read) || Object.keys(args).some((field) => !Object.hasOwn(sources, field)))
    return false;
  const fields = Object.values(sources).map((path) => path.split('.').at(-1));
  const wanted = written.filter(({ field }) => fields.includes(field));
  return wanted.length > 0 && wanted.every((one) => isAmong(one, namesIn(args)));
}

const isAmong = (one: Name, others: Name[]) => others.some((other) => isSameName(one.value, other.value));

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
