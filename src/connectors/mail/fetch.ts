import type { FetchMessageObject, FetchQueryObject, SearchObject } from 'imapflow';
import type { Folder } from './folders.ts';
import type { Session } from './imap.ts';
import { MailServerError } from './problems.ts';

/** Servers limit the length of a command. */
const UIDS_PER_FETCH = 500;

/** The messages of one folder that a search found. `uids` are in rising order. */
export type Matches = { folder: Folder; uids: number[] };

/** It throws if the server refuses, so that an error never looks like an empty folder. */
export async function uidsIn(session: Session, folder: Folder, criteria: SearchObject): Promise<number[]> {
  const { client } = await session.open(folder);
  const uids = await client.search({ deleted: false, ...criteria }, { uid: true });
  if (!uids) throw new MailServerError(`The server could not search the folder ${folder.name}.`);
  return uids;
}

/** One folder that the server cannot search hides no other. It is named in `failed`. */
export async function searchEach(session: Session, folders: Folder[], criteria: SearchObject) {
  const [matches, failed]: [Matches[], Folder[]] = [[], []];
  for (const folder of folders) {
    try {
      const uids = await uidsIn(session, folder, { ...criteria, ...(folder.holdsAll && { draft: false }) });
      if (uids.length > 0) matches.push({ folder, uids });
    } catch (error) {
      if (folders.length === 1 || !isRefusal(error)) throw error;
      failed.push(folder);
    }
  }
  return { matches, failed };
}

const isRefusal = (error: unknown): boolean =>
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
  for (let at = 0; at < uids.length; at += UIDS_PER_FETCH) {
    const some = uids.slice(at, at + UIDS_PER_FETCH);
    rows.push(...(await fetchOr(some, () => oneByOne(some))));
  }
  return rows;
}

export type Fetched = Omit<FetchMessageObject, 'seq'>;

const isOnlyFlags = ({ flags, internalDate, bodyParts }: Fetched): boolean => !!flags && !internalDate && !bodyParts;

export const arrivalOf = ({ internalDate }: Fetched): number => new Date(internalDate ?? 0).getTime() || 0;
