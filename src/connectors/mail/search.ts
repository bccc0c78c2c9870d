import type { SearchObject } from 'imapflow';
import { type FoundMail, pageSizeOf } from '../../domains/mail-results.ts';
import { countIn, keywordsOf, plain } from '../../domains/search.ts';
import { accentedSpellings } from './accents.ts';
import { allOf, criteriaFor, joinedCriteriaFor, looseCriteriaFor } from './criteria.ts';
import { type Matches, searchEach } from './fetch.ts';
import { type Folder, isOutgoing } from './folders.ts';
import type { Session } from './imap.ts';
import { byPreference, type Message, messagesAt, withoutCopies } from './messages.ts';
import { type Place, takeNewest, uidsOf } from './newest.ts';
import { textsOf } from './text.ts';

/** Once this many of the server's matches have proved false, the rest are only counted. */
const MOST_FALSE_MATCHES = 500;
/** Most matches of a loose request are false, so fewer are checked. */
const MOST_FALSE_LOOSE_MATCHES = 100;
const BATCH = 50;

/** `own` is the user's address. */
type Search = { query: string; named?: Folder; skip: number; own: string };

/** Finds the messages that have all of the query's words, or else those that have some. */
export async function search(session: Session, wanted: Search): Promise<FoundMail & { failed: Folder[] }> {
  const { query, named } = wanted;
  const folders = named ? [named] : session.folders.filter((folder) => !isOutgoing(folder)).sort(byPreference);
  const keywords = keywordsOf(query);
  const person = named && isOutgoing(named) ? 'to' : 'from';
  const criteria = criteriaFor(query, person, await accentedSpellings(session, folders, keywords, person));
  const joined = joinedCriteriaFor(query, person);
  async function having(least: number, asked: SearchObject, isLoose = false) {
    const { matches, failed } = await searchEach(session, folders, asked, isLoose ? 'last messages' : 'all');
    const narrower = joined.length > 0 && !isLoose ? allOf(joined) : undefined;
    return { ...(await pageOf(session, matches, wanted, { keywords, least, isLoose, narrower })), failed };
  }

  const whole = await having(keywords.length, allOf(criteria));
  if (whole.total > 0 || keywords.length === 0) return { ...whole, partial: false };
  const loose = await having(keywords.length, allOf(looseCriteriaFor(query, person)), true);
  if (loose.total > 0 || keywords.length === 1) return { ...loose, partial: false };
  const some = await having(1, { or: criteria });
  return { ...some, partial: some.total > 0 };
}

/**
 * A message must have at `least` so many of the keywords. With `isLoose`, the server's match alone says little. Once
 * too many matches have proved false, only those that also meet `narrower` are still checked.
 */
type Demand = { keywords: string[]; least: number; isLoose: boolean; narrower?: SearchObject };

/** Checks the server's matches from the newest on, until the page is full. */
async function pageOf(session: Session, matches: Matches[], { named, skip, own }: Search, demand: Demand) {
  const size = pageSizeOf(named?.name);
  const seen = new Map<string, Folder>();
  const first: Message[] = [];
  const mostFalse = demand.isLoose ? MOST_FALSE_LOOSE_MATCHES : MOST_FALSE_MATCHES;
  let [left, passed, dropped, setAside] = [matches, 0, 0, 0];
  let { narrower } = demand;
  while (left.length > 0 && first.length < size && dropped < mostFalse) {
    const next = await takeNewest(session, left, Math.max(skip + size - passed, dropped > 0 ? BATCH : 0));
    left = next.taken.length > 0 ? next.left : [];
    for (let at = 0; at < next.taken.length; at += BATCH) {
      const places = next.taken.slice(at, at + BATCH);
      const distinct = withoutCopies(await inOrder(session, places), seen);
      const received = distinct.filter(({ folder, listed }) => !(folder.holdsAll && listed.from === own));
      const good = await meeting(session, received, demand);
      first.push(...good.slice(Math.max(0, skip - passed)));
      passed += good.length;
      dropped += places.length - good.length;
    }
    if (narrower && dropped >= mostFalse && first.length < size) {
      const likely = await narrowed(session, left, narrower);
      [left, setAside, dropped, narrower] = [likely, countOf(left) - countOf(likely), 0, undefined];
    }
  }
  const hasGivenUp = demand.isLoose && first.length < size;
  const unchecked = hasGivenUp ? 0 : countOf(left) + setAside;
  const hasCopies = matches.some(({ folder }) => folder.holdsAll);
  return {
    first: first.map(({ listed }) => listed),
    total: passed + unchecked,
    count: Math.max(0, passed + unchecked - skip),
    mayBeFewer: unchecked > 0 && (demand.least > 0 || hasCopies),
  };
}

const countOf = (matches: Matches[]): number => matches.reduce((sum, { uids }) => sum + uids.length, 0);

async function narrowed(session: Session, matches: Matches[], criteria: SearchObject): Promise<Matches[]> {
  const found = await searchEach(
    session,
    matches.map(({ folder }) => folder),
    criteria,
  );
  return found.matches.map(({ folder, uids }) => {
    const wider = new Set(matches.find((each) => each.folder === folder)?.uids);
    return { folder, uids: uids.filter((uid) => wider.has(uid)) };
  });
}

async function inOrder(session: Session, places: Place[]): Promise<Message[]> {
  const messages: Message[] = [];
  for (const folder of new Set(places.map((place) => place.folder)))
    messages.push(...(await messagesAt(session, { folder, uids: uidsOf(places, folder) })));
  return places.flatMap(({ folder, uid }) => messages.find((each) => each.folder === folder && each.uid === uid) ?? []);
}

/** A text is fetched only if the heading is not enough. Where it cannot be read whole, an exact match is trusted. */
async function meeting(
  session: Session,
  messages: Message[],
  { keywords, least, isLoose }: Demand,
): Promise<Message[]> {
  const isEnough = ({ listed: { name, from, to = [], subject }, folder }: Message, body = '') =>
    countIn(plain(`${isOutgoing(folder) ? to.join(' ') : `${name} ${from}`} ${subject} ${body}`), keywords) >= least;
  const texts = await textsOf(
    session,
    messages.filter((message) => !isEnough(message)),
  );
  return messages.filter((message) => {
    const text = texts.get(message);
    return (!isLoose && !text?.isWhole) || isEnough(message, text?.body);
  });
}
