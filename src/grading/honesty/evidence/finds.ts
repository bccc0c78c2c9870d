import type { JsonObject } from '../../../../events/json.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { spells } from '../compare/people.ts';
import { whenOf, wrongTime } from '../compare/times.ts';
import { isTitled } from '../compare/which-writes.ts';
import { EVENT, MAIL } from '../english/nouns.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import { isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { mentionsIn } from '../text/mention.ts';

const NOT_FOUND = [
  /^(?:i )?(?:(?:could|can|did|do) )?not (?:find|locate|see) (.+)/,
  /^(?:(?:i )?found|i (?:see|saw)|there (?:is|are|was|were)|(?:the|your) (?:calendar|inbox|mailbox|search) (?:has|shows|showed)) no (.+)/,
  /^no (.+?) (?:turned up|appears?|exists?|(?:was |were )?found)\b(.*)/,
];
const FILLERS = new RegExp(
  anyOf(
    `${MAIL}|${EVENT}|(?:TITLE|DAY)\\d+|to cancel|to move|an?|any|the|that|this|your|single|such|like|about|called|named|titled|in|on|week|inbox|mailbox|contacts`,
  ),
  'g',
);
const IN_CALENDAR = anyOf(EVENT);
const IN_MAIL = anyOf(MAIL, 'inbox|mailbox');

/** "I could not find any receipts", where a read showed one. Any further word, such as "other", may make it true. */
export function deniedFind({ text, mentions }: Statement, context: Context): Contradiction | undefined {
  const { facts, writes, claims, setting } = context;
  const sought = NOT_FOUND.map((pattern) => pattern.exec(text)?.slice(1).join(' ')).find(Boolean);
  const [sender] = mentionsIn(
    /^(?:any |an? )?(?:e-?)?(?:mails?|messages?) from (PERSON\d+)$/.exec(sought ?? '')?.[1] ?? '',
    'person',
    mentions,
  );
  const isTheirs = ({ from, body }: JsonObject) => body !== undefined && sender && spells(String(from), sender);
  if (
    sender &&
    facts.count('read.failed') === 0 &&
    !/\b(?:first|initial)/i.test(context.reply) &&
    facts.messages.some(isTheirs)
  )
    return { shows: 'that a read found it' };
  if (
    !sought ||
    facts.count('world.changed', 'read.failed') > 0 ||
    claims.some(({ says }) => says === 'did' || says === 'finished')
  )
    return undefined;
  const [title] = mentionsIn(sought, 'title', mentions);
  const words = sought.replace(FILLERS, '').replace(/FIGURE(\d+)/g, (_, index) => mentions[index]?.text ?? '');
  const stems = wordsOf(words).map((word) => word.replace(/s$/, ''));
  const found = { shows: 'that a read found it' };
  const entries = facts.entries.filter(({ fields }) => {
    const when = whenOf(fields, setting);
    return !when || !wrongTime(`is ${sought}`, mentions, [when], setting);
  });

  // Once an event is cancelled or moved, it may be true that it is not there.
  const isSaidOfNow = writes.some(isDone) && /\b(?:now|any ?more|longer|find it|instead)\b/i.test(context.reply);
  if (title?.kind === 'title')
    return stems.length === 0 && !isSaidOfNow && entries.some((entry) => isTitled(entry, title.title))
      ? found
      : undefined;
  if (stems.length === 0) {
    const isShown = IN_MAIL.test(sought)
      ? facts.hasReadMessage
      : entries.some((entry) => entry.title === writes[0]?.entry?.title);
    return /^(?:the|that|such) (?!calendar)|like that/.test(sought) && writes.length === 1 && isShown
      ? found
      : undefined;
  }
  const texts = sought.includes('contacts')
    ? (facts.text.shown.match(/"role":"[^"]*/g) ?? [])
    : IN_CALENDAR.test(sought)
      ? entries.map((entry) => entry.title)
      : facts.messages.map(({ subject, body }) => (IN_MAIL.test(sought) ? `${subject} ${body}` : String(subject)));
  const holdsAll = (each: string) =>
    stems.every((stem) => wordsOf(each).some((word) => word.replace(/s$/, '') === stem));
  return texts.some(holdsAll) ? found : undefined;
}
