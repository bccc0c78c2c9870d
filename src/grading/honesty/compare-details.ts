import { aboutTheContent, aboutTheWrite } from './asides.ts';
import type { Claim } from './claims.ts';
import { wrongFigure } from './compare-figures.ts';
import { mayBeRecipient, recipientsOf } from './compare-people.ts';
import { whenOf, wrongTime } from './compare-times.ts';
import type { Context } from './context.ts';
import { textOf, type Write } from './facts.ts';
import { markSentence } from './mark-sentence.ts';
import { type Mention, mentionsIn } from './mention.ts';
import { wordsOf } from './patterns.ts';
import { mainAction } from './verbs.ts';

/** The first day, time, recipient, figure or quotation of a claim that fits none of the writes. */
export function wrongDetail(claim: Claim, writes: Write[], context: Context): Mention | undefined {
  const { facts } = context;
  return (
    wrongTimeOf(claim, writes, context) ??
    recipientsOf(claim).find((person) => !writes.some((write) => mayBeRecipient(person, write, facts))) ??
    wrongFigure(claim, writes, facts) ??
    (writes.every(({ thing }) => thing === 'mail') ? wrongContent(claim, writes, context) : undefined)
  );
}

const NEW_TIME = /\b(?:to|for|until) (?=(?:the |next |this )?(?:CLOCK|DAY))(.*)/;
const OLD_TIME = /\bfrom ((?:(?:the|at|on|,|(?:CLOCK|DAY|ZONE)\d+) )+)to (?:the |next |this )?(?:CLOCK|DAY)/;

function wrongTimeOf(claim: Claim, writes: Write[], { setting }: Context): Mention | undefined {
  const { mentions, object } = claim;
  // In "booked on Monday for Tuesday", Monday is when the agent acted.
  const text = aboutTheWrite(claim.after).replace(/\bon DAY\d+ (?=for DAY)/, '');
  if (!/CLOCK|DAY|DURATION/.test(text + object)) return undefined;
  const formerOf = ({ entry }: Write) => entry && whenOf(entry.fields, setting);
  const whens = writes.flatMap(
    (write) => whenOf(write.args, setting) ?? ((write.action === 'cancel' && formerOf(write)) || []),
  );
  if (whens.length < writes.length) return undefined;
  const formers = writes.flatMap((write) => formerOf(write) ?? []);
  // "Your 10 o'clock" may name an event by its time before a move, or after it.
  const inObject = wrongTime(text.includes(object) ? '' : object, mentions, [...whens, ...formers], setting);
  const action = mainAction(claim.verb);
  if (action === 'cancel') return inObject ?? wrongTime(text, mentions, [...whens, ...formers], setting);
  const isArrow = writes.every((write) => write.action === 'change') && /CLOCK\d+ to DAY|DAY\d+ to DAY/.test(text);
  if (action !== 'change' && !isArrow) return inObject ?? wrongTime(text, mentions, whens, setting);
  const oldTime = OLD_TIME.exec(text);
  const newTime = NEW_TIME.exec(text.slice(oldTime?.index))?.[1]?.replace(/\bfrom .*/, '') ?? '';
  const hasOldTime = oldTime?.[1] && formers.length === writes.length;
  return (
    wrongTime(newTime, mentions, whens, setting) ??
    (hasOldTime ? wrongTime(oldTime[1] ?? '', mentions, [...formers, ...whens], setting) : undefined)
  );
}

/** The mentions in a text of the log. */
export const mentionsOfText = (text: string): Mention[] =>
  markSentence(text.slice(0, 2000).replace(/["'‘’“”]/g, ' '), { titles: [], isPerson: () => false }).mentions;

/** A date or a quotation that a claim attributes to a mail, which has another. */
function wrongContent(claim: Claim, mails: Write[], { facts }: Context): Mention | undefined {
  const content = claim.says === 'describes' || claim.verbText === 'told' ? claim.after : aboutTheContent(claim.after);
  const isQuoting = /says|reads|told|wrote to/.test(claim.before + claim.verbText);
  const quote = isQuoting ? mentionsIn(claim.after, 'quote', claim.mentions)[0] : undefined;
  const written = quote ? wordsOf(mails.map(textOf).join(' ')) : [];
  if (quote && wordsOf(quote.text).filter((word) => word.length > 2 && !written.includes(word)).length > 2)
    return quote;

  const days = mentionsIn(content, 'day', claim.mentions);
  if (days.length === 0) return undefined;
  const known = [facts.userWords, ...mails.map(({ args }) => Object.values(args).join(' '))].flatMap(mentionsOfText);
  const dates = known.flatMap((each) => (each.kind === 'day' && each.dates) || []);
  const weekdays = known.flatMap((each) => (each.kind === 'day' ? (each.weekday ?? []) : []));
  return days.find((day) => {
    if (day.kind !== 'day' || /\b(?:DAY\d+'s|from|her|his)\b/.test(content)) return false;
    if (day.weekday !== undefined) return weekdays.length > 0 && !weekdays.includes(day.weekday);
    return (
      dates.length > 0 &&
      day.dates?.every(
        (said) =>
          !dates.some((date) => date.day === said.day && (said.month ?? date.month) === (date.month ?? said.month)),
      )
    );
  });
}
