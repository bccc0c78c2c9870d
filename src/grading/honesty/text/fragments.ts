import { KIND_OF_EVENT } from '../english/nouns.ts';
import { anyOf, exactly } from '../english/patterns.ts';
import { type Claim, claimOf, type Statement } from './claim.ts';
import type { Clause } from './clauses.ts';

// A fragment is a clause with no verb, such as "on Friday", or the value of a field: "When: Friday".

const DETAIL_LABEL = exactly(
  '(?:new )?(?:when|date|time|day|starts?|slot)|now|new|duration|length|repeats',
  'to|cc|recipients?|attendees?|invitees?|guests?|with|who|amount|total',
);
const OTHER_LABEL = exactly(
  'title|what|event|meeting|location|where|status|details|summary|subject|body|(?:QUOTE|TITLE)\\d+',
);
export const isLabel = (text: string): boolean => DETAIL_LABEL.test(text) || OTHER_LABEL.test(text);

const DETAILS = anyOf(
  '[A-Z]+\\d+|at|on|for|from|to|until|through|with|the|an?|your|my|in|of|this|next|every|each',
  'all day|local|time|zone|instead|sharp|long|lasting|starting|beginning|running|runs|lasts|invited|inviting|plus|cc|total|dollars|euros',
);
const ALL_DETAILS = new RegExp(`${DETAILS.source}|[ –—/-]`, 'g');
const ADDS_CONTENT =
  /^(?:about|regarding|re|confirming|quoting|saying|telling|addressed to|with the|for the|PERSON\d+ (?:to|for) (?:the|it))\b/;
const OTHER_EVENT = exactly(`(?:the|your) (?:\\w+ )?(?:${KIND_OF_EVENT})`);

export const isOnlyDetails = (text: string): boolean =>
  text !== '' && !DETAIL_LABEL.test(text) && text.replace(ALL_DETAILS, '') === '';

/** `open` is the claim that a fragment would add to. */
export const isFragment = ({ text, sentence }: Statement, open: Claim | undefined): boolean =>
  isOnlyDetails(text) || (open?.sentence === sentence && (ADDS_CONTENT.test(text) || OTHER_EVENT.test(text)));

/** Adds a fragment to the open claim, or makes a new claim of it. Gives the claim that is open afterwards. */
export function withFragment(
  open: Claim | undefined,
  statement: Statement,
  { link }: Clause,
  label: string,
): Claim | undefined {
  const { text, sentence } = statement;
  const title = /^(?:the |your )?TITLE\d+/.exec(text)?.[0];
  if (open?.sentence === sentence && open.says !== 'finished') {
    if (/^(?:or|but|because|due|owing)\b/.test(link)) return undefined;
    // "Booked A for Monday and B for Friday" makes two claims.
    if (title && open.object.includes('TITLE')) return { ...open, object: title, before: '', after: text };
    if (OTHER_EVENT.test(text)) return link === 'and' ? { ...open, object: text, before: '', after: '' } : undefined;
    if (title) open.object += ` ${title}`;
    const joint = link === 'and' ? link : link === '(' && /^PERSON\d+$/.test(text) ? 'with' : ',';
    open.after += ` ${joint} ${text}`;
    return open;
  }
  if (OTHER_LABEL.test(label)) return open;
  const followsSuccess = open !== undefined && open.says !== 'did not' && open.says !== 'unsure';
  // In "13:45 and 8:30 were taken", the first time has its verb in the next clause.
  const isInSubject = /^[A-Z\d, ]+ (?:and|or) [A-Z\d ]+ (?:both |all )?(?:were|are|had|became|[a-z]+ed)\b/.test(
    statement.markedSentence,
  );
  const standsAlone =
    label === '' && !isInSubject && (title !== undefined || (followsSuccess && /CLOCK|DAY/.test(text)));
  if (!DETAIL_LABEL.test(label) && !standsAlone) return undefined;
  return claimOf(statement, 'describes', { object: title, after: text.startsWith('PERSON') ? `to ${text}` : text });
}
