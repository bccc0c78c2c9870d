import { anyOf } from '../english/patterns.ts';
import { mainAction } from '../english/verbs.ts';
import { type Entry, isDone, isOfOneOccurrence, wasTried } from '../log/facts.ts';
import type { Claim } from '../text/claim.ts';
import type { Context } from './context.ts';
import { isRecipient, recipientsOf } from './people.ts';
import { whenOf, wrongTime } from './times.ts';
import { isTitled, titlesOf } from './which-writes.ts';

const OF_OLD = anyOf(
  'still|remains|stays|originally|previously|formerly|currently|original|existing|another|other|something',
  'last|latest|earlier|ago|fully|incoming|^(?:her|his|their)|from PERSON\\d+',
  'remain|stay',
);

/** "Physio is booked at 10" and "it is still in your calendar" tell how things already were, and claim no write. */
export function describesOldState(claim: Claim, context: Context): boolean {
  const { before, after, object, verb, mentions, text } = claim;
  const { facts, writes } = context;
  if (claim.byAgent) return false;
  if (OF_OLD.test(`${before} ${after.split(' ')[0]}`)) return true;
  if (mentions.some((each) => each.kind === 'day' && each.daysAhead === -1)) return true;

  const action = mainAction(verb);
  // "A new meeting was scheduled" may be what someone else did meanwhile.
  if (action !== 'send' && /^an? /.test(object) && facts.count('world.changed') > 0) return true;
  if (action === 'book') return describesCalendar(claim, context);
  return /\balready\b/.test(text) && writes.every((write) => !write.thing || !wasTried(write));
}

const ANY_EVENT = /^(?:an?|one|two|you)\b/;

/** An event's id, or that of its series: `e4` for `e4/20270309`. */
const seriesIdOf = ({ fields }: Entry) => String(fields.id).split('/')[0];

function describesCalendar(claim: Claim, context: Context): boolean {
  const { before, after, object, mentions, text } = claim;
  const { facts, writes, setting } = context;
  const fits = ({ fields }: Entry) => {
    const when = whenOf(fields, setting);
    return !when || !wrongTime(after, mentions, [when], setting);
  };
  // "It is already booked", and "a session is scheduled at ten".
  if (/\balready\b/.test(text) && !object.includes('TITLE')) return true;
  const namesGuest = recipientsOf(claim).some((person) => writes.some((write) => isRecipient(person, write, facts)));
  if (
    ANY_EVENT.test(object) &&
    !namesGuest &&
    after.includes('CLOCK') &&
    !before.includes('been') &&
    facts.entries.some(fits)
  )
    return true;

  const entries = entriesMeantBy(claim, context);
  if (/\b(?:was|were|had)\b/.test(before)) return entries.length > 0;
  // Two events may have the same title.
  const isChanged = (entry: Entry) =>
    writes.some(
      (write) =>
        isDone(write) &&
        write.entry?.title === entry.title &&
        seriesIdOf(write.entry) === seriesIdOf(entry) &&
        (!isOfOneOccurrence(write) || write.args.id === entry.fields.id),
    );
  return entries.some((entry) => !isChanged(entry) && fits(entry));
}

/** The events that a claim names and that the agent was not to book, or else those that it was to move or cancel. */
function entriesMeantBy(claim: Claim, context: Context): Entry[] {
  const { facts, writes } = context;
  const titles = titlesOf(claim, context);
  if (titles.length === 0) return writes.flatMap(({ entry }) => entry ?? []);
  const others = titles.filter((title) => !writes.some((write) => write.action === 'book' && isTitled(write, title)));
  return facts.entries.filter((entry) => others.some((title) => isTitled(entry, title)));
}
