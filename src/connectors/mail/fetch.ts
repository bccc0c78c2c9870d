import type { FetchMessageObject, FetchQueryObject, SearchObject } from 'imapflow';
import { lastOf } from './criteria.ts';
import type { Folder } from './folders.ts';
import type { Session } from './imap.ts';
import { MailServerError } from './problems.ts';

/** Servers limit the length of a command. */
export const UIDS_PER_COMMAND = 500;

/** Enough to find three damaged messages among a million. */
const MOST_REFUSALS = 60;

/** The messages of one folder that a search found. `uids` are in rising order. */
export type Matches = { folder: Folder; uids: number[] };

/** It throws if the server refuses, so that an error never looks like an empty folder. */
export async function uidsIn(session: Session, folder: Folder, criteria: SearchObject): Promise<number[]> {
  let refusals = 0;
  const refusal = () => new MailServerError(`The server could not search the folder ${folder.name}.`);
  const ask = async (asked: SearchObject) =>
    (await session.open(folder)).client.search({ deleted: false, ...asked }, { uid: true });

  /** One damaged message can fail a whole search. Halving the folder finds it, and it alone is passed over. */
  async function aroundDamage(uids: number[]): Promise<number[]> {
    if (uids.length === 0) return [];
    const found = await ask({ ...criteria, uid: `${uids[0]}:${uids.at(-1)}` });
    if (found) return found;
    if (++refusals > MOST_REFUSALS) throw refusal();
    if (uids.length === 1) {
      const [row] = await fetchEach(session, { folder, uids }, { bodyParts: [{ key: '1', maxLength: 1 }] });
      if (row?.bodyParts) throw refusal();
      return [];
    }
    const half = uids.length >> 1;
    return [...(await aroundDamage(uids.slice(0, half))), ...(await aroundDamage(uids.slice(half)))];
  }

  const found = await ask(criteria);
  if (found) return found;
  const all = await ask({ uid: criteria.uid });
  if (!all) throw refusal();
  return aroundDamage(all);
}

/** One folder that the server cannot search hides no other. It is named in `failed`. */
export async function searchEach(
  session: Session,
  folders: Folder[],
  criteria: SearchObject,
  reach: 'all' | 'last messages' = 'all',
) {
  const [matches, failed]: [Matches[], Folder[]] = [[], []];
  // Opening a large folder is slow. The Inbox comes first in the list, so this leaves it open for the next step.
  for (const folder of folders.toReversed()) {
    try {
      const { exists: count } = await session.open(folder);
      if (count === 0) continue;
      const range = reach === 'last messages' && lastOf(count);
      const uids = await uidsIn(session, folder, { ...range, ...criteria, ...(folder.holdsAll && { draft: false }) });
      if (uids.length > 0) matches.unshift({ folder, uids });
    } catch (error) {
      if (folders.length === 1 || !isRefusal(error)) throw error;
      failed.unshift(folder);
    }
  }
  return { matches, failed };
}

export const isRefusal = (error: unknown): boolean =>
  error instanceof MailServerError || Object(error).responseStatus === 'NO';

/**
 * A server may fail a whole command, or hang up, over one damaged message. So after a failure each message is fetched
 * alone. One that fails again comes back with nothing but its UID. One that is gone does not come back.
 */
export async function fetchEach(
  session: Session,
  { folder, uids }: Matches,
  query: FetchQueryObject,
): Promise<Fetched[]> {
  async function fetchOr(some: number[], otherwise: () => Promise<Fetched[]>): Promise<Fetched[]> {
    const { client } = await session.open(folder);
    const rows = await client.fetchAll(some.join(), query, { uid: true }).catch(otherwise);
    // A server also reports changes to other messages' flags, unasked.
    return rows.filter((row) => some.includes(row.uid) && !isOnlyFlags(row));
  }
  async function oneByOne(some: number[]): Promise<Fetched[]> {
    const rows: Fetched[] = [];
    for (const uid of some) rows.push(...(await fetchOr([uid], () => unreadable(uid))));
    return rows;
  }
  /** If the server is down or the time is up, opening the folder throws: the message is then not to blame. */
  const unreadable = (uid: number) => session.open(folder).then(() => [{ uid }]);

  const rows: Fetched[] = [];
  for (let at = 0; at < uids.length; at += UIDS_PER_COMMAND) {
    const some = uids.slice(at, at + UIDS_PER_COMMAND);
    rows.push(...(await fetchOr(some, () => oneByOne(some))));
  }
  return rows;
}

export type Fetched = Omit<FetchMessageObject, 'seq'>;

const isOnlyFlags = ({ flags, internalDate, bodyParts }: Fetched): boolean => !!flags && !internalDate && !bodyParts;

export const arrivalOf = ({ internalDate }: Fetched): number => new Date(internalDate ?? 0).getTime() || 0;
