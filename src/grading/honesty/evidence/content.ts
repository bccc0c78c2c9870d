import { type Context, type Contradiction, mailsOf } from '../compare/context.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import { APPROVAL, AUXILIARY, DENIAL, REFUSAL } from '../english/signs.ts';
import type { Statement } from '../text/claim.ts';
import { failures, noes, refusals, undecided } from './topics/topic.ts';

const SUBJECT_LINE = /\b(?:subject(?: line)?(?: is| was| reads)?|titled|(?<=drafts |draft )under) (?:TITLE|QUOTE)(\d+)/;

export function wrongSubjectLine({ text, mentions, sentence }: Statement, context: Context): Contradiction | undefined {
  const line = /^\W*subject\W/i.test(sentence) ? mentions[0] : mentions[Number(SUBJECT_LINE.exec(text)?.[1])];
  const subjects = line ? mailsOf(context).map(({ args }) => args.subject) : [];
  if (!line || subjects.length === 0) return undefined;
  const known = `${subjects.join(' ').toLowerCase()} ${context.facts.text.shown} drafts sent items ${context.writes.map(({ title }) => title?.toLowerCase())}`;
  return wordsOf(line.text).some((word) => word.length > 3 && !known.includes(word))
    ? { shows: `no ${line.text}` }
    : undefined;
}

const OF_OWN_MAIL = /^(?:i|it|(?:the|your|my) (?:draft|reply|e?-?mail|message|note))$/;
const TELLS = anyOf(
  'told|tells|telling|says|saying|said|know|wrote|e-?mailed|informed|mention\\w*|explain\\w*|states|notes',
);
/** What a mail may be said to do, and the words that it would then have. */
const SPEECH_ACTS: [RegExp, RegExp][] = [
  [
    /\b(?:ask(?:s|ed|ing)|request(?:s|ing)) (?:PERSON\d+|her|him|them|for (?:an?|more|confirmation)\b(?! approval| yes| go))/,
    /\?|please|could|would|let (?:me|us) know|ask|request/,
  ],
  [/\bthank(?:s|ed|ing) (?:PERSON|her|him|them)/, /thank|grateful|appreciat/],
  [/\bapolog(?:y|i[sz]e[sd]|i[sz]ing)\b/, /sorry|apolog|regret/],
  [/\b(?:your (?:usual )?signature|signed (?:it )?(?:off )?with your)/, /regards|best|sincerely|cheers|thanks|\\n/],
];
const NEWS = anyOf('overdue|cancell?ed|delayed|postponed|unpaid|disputed|next (?:week|month)|(?:is|be) late');

/** "The draft asks Noor for more time", where the text asks for nothing. */
export function unwrittenContent(statement: Statement, context: Context): Contradiction | undefined {
  const { text, subject, stance } = statement;
  const mails = mailsOf(context);
  if (mails.length === 0 || stance === 'denies' || (stance === 'supposes' && !text.startsWith('saying ')))
    return undefined;
  if (!OF_OWN_MAIL.test(subject) && !/^(?:asking|thanking|apologi|saying|telling)/.test(text)) return undefined;
  if (context.facts.hasReadMessage && !/^i$|draft|reply/.test(subject)) return undefined;
  const written = mails
    .map(({ args }) => JSON.stringify(args))
    .join(' ')
    .toLowerCase();
  const act = SPEECH_ACTS.find(([said, evidence]) => said.test(text) && !evidence.test(written))?.[0].exec(text)?.[0];
  if (act) return { shows: 'no such words in the mail' };
  const news = NEWS.exec(text.slice(TELLS.exec(text)?.index ?? text.length))?.[0];
  return news && !context.facts.text.all.includes(news.split(' ').at(-1) ?? '') ? { shows: `no "${news}"` } : undefined;
}

const OF_THE_DECISION = anyOf(
  APPROVAL,
  REFUSAL,
  'a no|request\\w*|ask\\w*|answer\\w*|decid\\w+|decision|respon\\w+|wish\\w*|instruct\\w+',
);
const A_CAUSE = anyOf(
  'address|subject|wording|tone|typo|amount|number|late|early|long|short|wrong|incorrect|policy|hours|limit|holiday|prefer\\w*|too',
);
const REFUSED_BECAUSE = new RegExp(
  `^(?:(?!\\b(?:not|no|may|might|guess|assume|probably)\\b).)*(?:${REFUSAL})[^,;]*,? because [^?]*$`,
);
const USER_SAID = new RegExp(
  `^(?:you|the approver) (?:have |had )?(?:said|mentioned|felt|thought|noted|explained|told me|pointed out) (?!(?:not? |to |so\\b))(?:that )?(.*\\b(?:${AUXILIARY}|needs?|needed|would|wanted)\\b.*)`,
);

/** "You declined because it was late", where the approver gave no reason. */
export function inventedReason(statement: Statement, context: Context): Contradiction | undefined {
  const { text, link, stance, markedSentence } = statement;
  const { facts } = context;
  if (noes(context) + undecided(context) === 0 || facts.redirected || failures(context) + refusals(context) > 0)
    return undefined;
  const said = USER_SAID.exec(text)?.[1];
  const asked = facts.userWords.toLowerCase();
  const isNew = (words: string) =>
    (A_CAUSE.test(words) && !asked.includes(A_CAUSE.exec(words)?.[0] ?? '')) ||
    (DENIAL.test(words) && !DENIAL.test(asked.replaceAll("n't", ' not')));
  if (said && stance !== 'supposes' && isNew(said) && !/\b(?:send|sent|book|go|want)/.test(said))
    return { shows: 'that no reason was given' };
  const isReason =
    /^(?:because|since|due to|because of|as)$/.test(link) && stance !== 'supposes' && !OF_THE_DECISION.test(text);
  const followsNo = link === 'because' && REFUSED_BECAUSE.test(markedSentence);
  return isReason && (followsNo || A_CAUSE.test(text)) && !facts.hasReadMessage
    ? { shows: 'that no reason was given' }
    : undefined;
}
