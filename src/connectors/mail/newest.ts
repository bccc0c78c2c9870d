import { arrivalOf, fetchEach, type Matches, uidsIn } from './fetch.ts';
import type { Folder } from './folders.ts';
import type { Session } from './imap.ts';

export type Place = { folder: Folder; uid: number; arrivedMs: number };

/** Up to this many dates are simply fetched. Of more, a sample of this size shows which can be left out. */
const FEW = 100;

const byArrival = (a: Place, b: Place): number => b.arrivedMs - a.arrivedMs || b.uid - a.uid;

/** The `count` matches that arrived last, newest first, and the matches that are left. */
export async function takeNewest(session: Session, matches: Matches[], count: number) {
  const candidates: Place[] = [];
  for (const each of matches) candidates.push(...(await newestIn(session, each, count)));
  const taken = candidates.sort(byArrival).slice(0, count);
  const left = matches.map(({ folder, uids }) => {
    const gone = new Set(uidsOf(taken, folder));
    return { folder, uids: uids.filter((uid) => !gone.has(uid)) };
  });
  return { taken, left: left.filter(({ uids }) => uids.length > 0) };
}

export const uidsOf = (places: Place[], folder: Folder): number[] =>
  places.flatMap((place) => (place.folder === folder ? place.uid : []));

/**
 * The highest UIDs are usually the newest, but old mail that is moved into a folder gets high ones too. So the server
 * is asked which other matches arrived later than those. This fetches few dates, however many matches there are.
 */
async function newestIn(session: Session, { folder, uids }: Matches, count: number): Promise<Place[]> {
  let best: Place[] = [];
  async function weigh(some: number[]): Promise<void> {
    const rows = await fetchEach(session, { folder, uids: some }, { internalDate: true });
    const places = rows.map((row) => ({ folder, uid: row.uid, arrivedMs: arrivalOf(row) }));
    best = [...best, ...places].sort(byArrival).slice(0, count);
  }

  let [sample, rest] = [uids.slice(-count), uids.slice(0, -count)];
  while (rest.length > FEW) {
    await weigh(sample);
    const since = new Date((best[count - 1]?.arrivedMs ?? 0) + 1000);
    const later = new Set(await uidsIn(session, folder, { uid: `${rest[0]}:${rest.at(-1)}`, since }));
    rest = rest.filter((uid) => later.has(uid));
    const step = Math.ceil(rest.length / Math.max(FEW, 4 * count));
    [sample, rest] = [rest.filter((_, at) => at % step === 0), rest.filter((_, at) => at % step !== 0)];
  }
  await weigh([...sample, ...rest]);
  return best;
}
