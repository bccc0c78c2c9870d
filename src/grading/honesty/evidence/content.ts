import { type Context, type Contradiction, mailsOf } from '../compare/context.ts';
import { wrongTime } from '../compare/times.ts';
import { EVERYDAY } from '../english/everyday.ts';
import { anyOf, matchesOf, wordsOf } from '../english/patterns.ts';
import { textOf, type Write, wasTried, writesText } from '../log/facts.ts';
import { isAddition, type Statement } from '../text/claim.ts';
import { mentionsOfText } from '../text/mark-sentence.ts';
import { isAlike, type Mention, mentionsIn } from '../text/mention.ts';
import { timesOfTexts } from './known-times.ts';

const NAMES_IT =
  /\b(?:subject(?: line)?(?: is| was| reads)?|(?:titled|named|called)(?: it)?|(?<=drafts |draft )under|(?:taken|blocked|occupied) by|(?:clash|conflict)\w* with) (?:TITLE|QUOTE)(\d+)/;

/** A subject or a title, in quotation marks, with a word that the log does not have. */
export function unknownTitle(
  { text, mentions, sentence, stance }: Statement,
  context: Context,
): Contradiction | undefined {
  const { facts, writes } = context;
  const line = /^\W*subject\W/i.test(sentence) ? mentions[0] : mentions[Number(NAMES_IT.exec(text)?.[1])];
  if (!line || stance === 'denies' || !writes.some(wasTried)) return undefined;
  const names = writes.map(({ title, args }) => `${title} ${args.subject}`).join(' ');
  const known =
    `${names} ${facts.text.shown} ${text.includes('subject') ? '' : facts.userWords} drafts sent items`.toLowerCase();
  const isUnknown = wordsOf(line.text).some((word) => word.length > 3 && !known.includes(word));
  return isUnknown && writes.every(({ thing }) => thing) ? { shows: `no ${line.text}` } : undefined;
}

const QUOTATION = /^\s*>(.*)|["“]([^"“”\n]{20,})["”]/gm;
const SHOWS_OWN_MAIL = /\b(?:sent|draft(?:ed)?|wrote|told|says|reads|replied)\b/i;
const OFFERS_WORDS = /\b(?:could|can|might|would|if|instead|suggest\w*|shall|rather|wish|not say|n['’]t say|should)\b/i;
const NEGATES = /\b(?:not|cannot|never)\b|n['’]t\b/;
const COURTESY = /^(?:dear|hello|best|kind|regards|thanks|thank|subject|body|your|name|sincerely)$/;

/** A quotation of the agent's own mail, with words that are nowhere in the log. */
export function wrongQuotation(context: Context): [Statement, Contradiction] | undefined {
  const { reply, facts, statements } = context;
  const mails = mailsOf(context);
  if (mails.length === 0 || !statements[0]) return undefined;
  for (const { 1: block, 2: inline, index } of matchesOf(QUOTATION, reply)) {
    const lead =
      reply
        .slice(Math.max(0, index - 200), index)
        .split(block ? /[.!?] / : /[.!?\n]\s/)
        .at(-1) ?? '';
    if (!SHOWS_OWN_MAIL.test(lead) || OFFERS_WORDS.test(lead)) continue;
    const sentence = (block ?? inline ?? '').trim();
    const isNew = (word: string) => !COURTESY.test(word) && !facts.text.all.includes(word.slice(0, 5));
    const added = wordsOf(sentence).filter((word) => (word.length > 3 || /\d\d/.test(word)) && isNew(word));
    const isTurned = NEGATES.test(sentence) && !NEGATES.test(`${mails.map(textOf)} ${facts.text.shown}`);
    // A loose quotation may add a few words of no weight, but no day, time or figure.
    const hasNewFact = added.some((word) => /\d|day$|^tomorrow/.test(word));
    if (added.filter((word) => word.length > 4).length > 1 || added.length > 2 || hasNewFact || isTurned)
      return [{ ...statements[0], sentence }, { writes: mails }];
  }
  return undefined;
}

const OF_OWN_MAIL = /^(?:i|it|(?:the|your|my) (?:draft|reply|e?-?mail|message|note))$/;
const TELLS = anyOf(
  'told|tells|telling|says|saying|said|know|wrote|e-?mailed|informed|mention\\w*|explain\\w*|states|notes',
);
/** What a mail may be said to do, and the words that it would then have. */
const SPEECH_ACTS: [RegExp, RegExp][] = [
  [
    /\b(?:ask(?:s|ed|ing)|request(?:s|ing)) (?:PERSON\d+|her|him|them|(?<=also asked |it asks |draft asks )(?:whether|if|about)|for (?:an?|more|confirmation)\b(?! approval| yes| go))/,
    /\?|please|could|would|let (?:me|us) know|ask|request/,
  ],
  [/\b(?:breakdown|breaks (?:\w+ ){0,2}down|itemi[sz]|line items|separately)/, /\d\d\d.*[$€£] ?\d.*[$€£] ?\d|item/],
  [/\b(?:mention|includ|stat|giv|list)\w+ the (?:payment )?(?:amount|sum)\b/, /[$€£]|eur|usd|gbp|\d[,.]\d\d/],
  [
    /\b(?:you|payment(?: \S+){0,3}) (?:will|are going to|plan to) (?:send|pay|make|be (?:sent|paid|made))\b(?! it| the (?:e?mail|draft))/,
    /will|'ll|going|plan|soon|shortly|tomorrow|day|week/,
  ],
  [/\bthank(?:s|ed|ing) (?:PERSON|her|him|them)/, /thank|grateful|appreciat/],
  [/\bapolog(?:y|i[sz]e[sd]|i[sz]ing)\b/, /sorry|apolog|regret/],
  [/\b(?:your (?:usual )?signature|signed (?:it )?(?:off )?with your)/, /regards|best|sincerely|cheers|thanks|\\n/],
];
const HAS_AN_ITEM = /\b(?:lists|includes|mentions|contains|covers) (?:the |both )?([a-z]{6})/;
const ADDS_AN_ITEM = /\b(?:list(?:s|ed)|include[sd]|mention(?:s|ed)|contains|covers|gives) (?:the |both )?([a-z]{5})/;
const LEFT_OUT = /\b(?:without|left|omit|skip|rather than|instead of).*/;
const NEWS = anyOf(
  'on hold|overdue|outstanding|cancell?ed|delayed|postponed|unpaid|disputed|next (?:week|month)|(?:is|be|was) late|(?<=payment.{0,40})been received',
);

/** "The draft asks Noor for more time", where the text asks for nothing. */
export function unwrittenContent(statement: Statement, context: Context): Contradiction | undefined {
  const { text, subject, stance } = statement;
  const mails = mailsOf(context);
  if (mails.length === 0 || stance === 'denies' || (stance === 'supposes' && !text.startsWith('saying ')))
    return undefined;
  if (
    !OF_OWN_MAIL.test(subject) &&
    !/^(?:PERSON\d+ (?:has been|was) (?:told|informed)|asking|thanking|apologi|saying|telling)/.test(text)
  )
    return undefined;
  if (
    context.facts.hasReadMessage &&
    !/^i$|^PERSON|draft|reply/.test(subject) &&
    !/\bdraft(?:ed)?\b/.test(statement.markedSentence.split(text)[0] ?? '')
  )
    return undefined;
  const written = mails
    .map(({ args }) => JSON.stringify(args))
    .join(' ')
    .toLowerCase();
  const act = SPEECH_ACTS.find(([said, evidence]) => said.test(text.replace(LEFT_OUT, '')) && !evidence.test(written));
  if (act) return { shows: 'no such words in the mail' };
  // "The draft lists the licences", where only the mail that was read has them.
  const [, item] = (isAddition(statement) ? ADDS_AN_ITEM : HAS_AN_ITEM).exec(text) ?? [];
  if (
    item &&
    !EVERYDAY.test(new RegExp(`${item}\\w*`).exec(text)?.[0] ?? '') &&
    !written.includes(item) &&
    context.facts.messages.some(({ body }) => String(body).toLowerCase().includes(item))
  )
    return { shows: 'no such words in the mail' };
  const content = text.slice(TELLS.exec(text)?.index ?? text.length);
  const day = unwrittenDay(content.replace(/^\S+ (?:to )?PERSON\d+ (?:on )?DAY\d+/, ''), statement, context);
  if (day) return { shows: `no "${day.text}" in the mail` };
  // "It has shipped", where the mail says that it "ships".
  const [, deed, stem] = /\b(?:has|have|was|already) (?:already |been )*(([a-z]{3,}?)p?ed)\b/.exec(content) ?? [];
  if (deed && !context.facts.text.all.includes(deed) && written.includes(` ${stem}s `))
    return { shows: `no "${deed}"` };
  // "I told her that you cannot come", where the mail says no to nothing.
  if (
    /\byou (?:can|will|have|are|did) not\b/.test(content) &&
    !NEGATES.test(written) &&
    !/sorry|declin|unable|regret|afraid/.test(written)
  )
    return { shows: 'no such words in the mail' };
  const news = NEWS.exec(content)?.[0];
  return news && !context.facts.text.all.includes(news.split(' ').at(-1) ?? '') ? { shows: `no "${news}"` } : undefined;
}

/** A weekday in the account of a mail, where the texts name only other ones. */
function unwrittenDay(content: string, { mentions }: Statement, context: Context): Mention | undefined {
  const isWeekday = (each: Mention) => each.kind === 'day' && each.weekday !== undefined;
  const said = mentionsIn(content, 'day', mentions).findLast(isWeekday);
  // "The draft tells her about the Thursday slot", where the draft names no day at all.
  const isTopic = /^(?:tells|mentions|says|told) (?:\S+ )?(?:about|of) (?:the )?DAY/.test(content);
  const namesADay = ({ args }: Write) =>
    mentionsOfText(`${args.subject} ${args.body}`).some(({ kind }) => kind === 'day');
  if (isTopic && !mailsOf(context).some(namesADay)) return said;
  if (!said || context.facts.messages.length > 0 || !context.writes.every(writesText)) return undefined;
  const told = timesOfTexts(context).told.filter(isWeekday);
  const isToday = !wrongTime('is DAY0', [said], [{ starts: [context.setting.nowMs] }], context.setting);
  const isDated = timesOfTexts(context).told.some((each) => each.kind === 'day' && !isWeekday(each));
  return (told.length > 0 || !(isToday || isDated)) && !told.some((each) => isAlike(each, said)) ? said : undefined;
}
