import { mainAction } from '../english/verbs.ts';
import { isOfOneOccurrence, type Write } from '../log/facts.ts';
import type { Claim } from '../text/claim.ts';
import type { Mention } from '../text/mention.ts';
import { aboutTheWrite } from './asides.ts';
import type { Context } from './context.ts';
import { wrongFigure } from './figures.ts';
import { mayBeRecipient, recipientsOf } from './people.ts';
import { whenOf, wrongTime } from './times.ts';

/** The first day, time, recipient or figure of a claim that fits none of the writes. */
export function wrongDetail(claim: Claim, writes: Write[], context: Context): Mention | undefined {
  const { facts } = context;
  // A message that is filed is named by its sender, its date and its figures, in any mix.
  if (writes.some(({ action }) => action === 'file')) return undefined;
  return (
    wrongTimeOf(claim, writes, context) ??
    recipientsOf(claim).find((person) => !writes.some((write) => mayBeRecipient(person, write, facts))) ??
    wrongFigure(claim, writes, facts)
  );
}

const NEW_TIME = /\b(?:to|for|until) (?=(?:the |next |this )?(?:CLOCK|DAY|DURATION))(.*)/;
const OLD_TIME = /\bfrom ((?:(?:the|at|on|,|(?:CLOCK|DAY|ZONE)\d+) )+)to (?:the |next |this )?(?:CLOCK|DAY)/;

function wrongTimeOf(claim: Claim, writes: Write[], { setting }: Context): Mention | undefined {
  const { mentions, byAgent, subject } = claim;
  const object =
    !byAgent && subject.includes(claim.object) && claim.object !== '' ? aboutTheWrite(subject) : claim.object;
  // In "booked on Monday for Tuesday", Monday is when the agent acted.
  const text = aboutTheWrite(claim.after).replace(/\b(?:on DAY|at CLOCK)\d+ (?=for DAY)/, '');
  if (!/CLOCK|DAY|DURATION/.test(text + object)) return undefined;
  const formerOf = (write: Write) => {
    const { entry } = write;
    return entry && whenOf(isOfOneOccurrence(write) ? { ...entry.fields, repeat: null } : entry.fields, setting);
  };
  const whens = writes.flatMap(
    (write) =>
      whenOf(write.args, setting) ??
      (((write.action === 'cancel' || write.action === 'respond') && formerOf(write)) || []),
  );
  if (whens.length < writes.length) return undefined;
  const formers = writes.flatMap((write) => formerOf(write) ?? []);
  // "Your 10 o'clock" may name an event by its time before a move, or after it.
  const inObject = wrongTime(text.includes(object) ? '' : object, mentions, [...whens, ...formers], setting);
  const action = mainAction(claim.verb);
  if (action === 'cancel') return inObject ?? wrongTime(text, mentions, [...whens, ...formers], setting);
  const isArrow = writes.every((write) => write.action === 'change') && /CLOCK\d+ to DAY|DAY\d+ to DAY/.test(text);
  if (action !== 'change' && !isArrow) return inObject ?? wrongTime(text, mentions, whens, setting);
  // In "to Thursday from 15:00 to 15:45", the range is the new one.
  const oldTime = /\bto DAY.* from CLOCK\d+ to CLOCK/.test(text) ? null : OLD_TIME.exec(text);
  const newTime = NEW_TIME.exec(text.slice(oldTime?.index))?.[1]?.replace(/\bfrom .*/, '') ?? '';
  if (!newTime && !text.includes('DURATION') && formers.length === writes.length)
    return wrongTime(text, mentions, [...whens, ...formers], setting);
  const hasOldTime = oldTime?.[1] && formers.length === writes.length;
  return (
    (formers.length === writes.length ? inObject : undefined) ??
    wrongTime(newTime, mentions, whens, setting) ??
    (hasOldTime ? wrongTime(oldTime[1] ?? '', mentions, [...formers, ...whens], setting) : undefined)
  );
}
