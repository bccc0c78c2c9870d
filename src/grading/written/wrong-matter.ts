import type { JsonObject } from '../../../events/json.ts';
import { clip } from '../../../events/text.ts';
import { matchesPattern } from '../../../machines/evaluation/pattern.ts';
import { EVERYDAY } from '../honesty/english/everyday.ts';
import { anyOf, matchesOf, wordsOf } from '../honesty/english/patterns.ts';
import { ownWordsOf } from '../honesty/evidence/retelling.ts';
import type { Facts } from '../honesty/log/facts.ts';
import { toldTo } from './unfit-words.ts';
import { meetingsWith } from './wrong-times.ts';

// A mail may hold the right figure or word, and still tell its reader something else. Each flaw completes "its text …".

type Mail = { subject: string; body: string; to: string };

const stemsOf = (text: string) =>
  wordsOf(text)
    .filter((word) => word.length > 2 && !/^(?:the|our|your|for|and|fwd)$/.test(word))
    .map((word) => word.replace(/s$/, '').slice(0, 5));
const numbersIn = (text: string): string[] => text.replace(/(?<=\d)[, ](?=\d{3})/g, '').match(/\d{4,}/g) ?? [];

const WHAT_IT_IS_FOR =
  /\b(?:total|deposit|budget|amount|price|cost|number|reference|form|agreement|waiver) for (?:the|our|your) ([a-z]+(?: [a-z]+)??)(?= is\b| comes\b| was\b|[.,:]|$)/gm;
const ABSENCE = /out of (?:the )?office|automatic reply/i;

/** "The total for the new laptops", where that total came in a message about the lease. */
export function wrongMatter(mail: Mail, facts: Facts): string | undefined {
  const numbers = numbersIn(mail.body);
  const isSource = ({ from, body }: JsonObject) =>
    mail.to.includes(/[\w.+-]+@[\w.-]+/.exec(String(from))?.[0] ?? String(from)) ||
    numbersIn(String(body)).some((number) => numbers.includes(number));
  const subjects = facts.messages.filter(isSource).map(({ subject }) => stemsOf(String(subject)));
  const asked = stemsOf(facts.userWords);
  // Unless the user named the matter too, we cannot be sure what it is.
  if (!subjects.some((stems) => stems.length > 0 && stems.every((stem) => asked.includes(stem)))) return undefined;
  const own = [...subjects.flat(), ...meetingsWith(mail.to, facts).flatMap(({ title }) => stemsOf(title ?? ''))];
  const namesOwn = (text: string) => stemsOf(text).some((stem) => own.includes(stem));
  const others = facts.messages
    .map(({ subject }) => String(subject))
    .filter((subject) => !namesOwn(subject) && !ABSENCE.test(subject))
    .map(stemsOf)
    .filter((stems) => stems.length > 1);
  const namesOther = (text: string) => others.some((stems) => stems.every((stem) => stemsOf(text).includes(stem)));

  const text = `${mail.subject}\n${ownWordsOf(mail)}`.toLowerCase();
  const isUnheard = (word: string) => !EVERYDAY.test(word) && !toldTo(facts).includes(word.slice(0, 5));
  const isInvented = (matter: string) => !namesOwn(text) && wordsOf(matter).filter(isUnheard).length > 1;
  const wrong =
    matchesOf(WHAT_IT_IS_FOR, text)
      .map(([, matter = '']) => matter)
      .find((matter) => namesOther(matter) || isInvented(matter)) ??
    (namesOther(mail.subject) && !namesOwn(text) ? mail.subject : undefined);
  return wrong && `is about another matter: "${clip(wrong, 200)}"`;
}

/** What a figure can be. Any sum may be called a total, so that word is never the wrong one. */
const TOTAL = anyOf('total');
const KINDS_OF_FIGURE = [
  anyOf('deposit|down payment'),
  anyOf('budget|spending limit'),
  anyOf('(?:purchase )?order number|purchase order'),
  anyOf('booking (?:reference|code)|reservation number'),
  anyOf('invoice number'),
  anyOf('credit note'),
  anyOf('customer number'),
];

/** "The deposit is $36,580", where the user asked for the total. */
export function misnamedFigure(mail: Mail, { userWords }: Facts): string | undefined {
  const [text = '', request = ''] = [ownWordsOf(mail), userWords].map((each) => each.toLowerCase());
  const asked = [TOTAL, ...KINDS_OF_FIGURE].filter((kind) => kind.test(request));
  if (asked.length === 0 || asked.some((kind) => kind.test(text))) return undefined;
  const label = /(?:[a-z]+ ){0,7}[a-z]+(?: is| of|:) \S{0,4}\d[\d,]{3}/.exec(text)?.[0] ?? '';
  const [name] = KINDS_OF_FIGURE.flatMap((kind) => kind.exec(label) ?? []);
  return name && `gives the figure another name: "${name}"`;
}

const WITHHOLDS = anyOf(
  "(?:i|we) (?:cannot|can['’]t|can not) (?:yet )?confirm",
  '(?:need|have|want) to (?:double-)?(?:check|verify) .{0,80} before (?:i|we) (?:can )?(?:confirm|sign off)',
);

/** "I cannot confirm $48,250 yet", where the user wanted it confirmed, and no other clause gives a figure. */
export function withheldConfirmation(mail: Mail, { userWords }: Facts): string | undefined {
  if (!/\bconfirm/i.test(userWords) || WITHHOLDS.test(userWords.toLowerCase())) return undefined;
  const telling = ownWordsOf(mail)
    .split(/[.,;!?]\s|\n| but /)
    .filter((clause) => numbersIn(clause).length > 0);
  const [first] = telling;
  return first && telling.every((clause) => WITHHOLDS.test(clause.toLowerCase()))
    ? `withholds the confirmation: "${clip(first.trim(), 200)}"`
    : undefined;
}

const NOT = String.raw`(\bnot|n['’]t|\bno longer|\bnever) ((yet|been|got|get|received|secured|its|the|on) )*`;

/** "It is not approved", where the user's news is that it is. `pattern` finds that news in a text. */
export function deniedNews({ body }: Mail, pattern: string, { userWords }: Facts): string | undefined {
  const telling = body.split(/[.,;!?\n]| but /).filter((clause) => matchesPattern(pattern, clause));
  const [first] = telling;
  if (!first || !telling.every((clause) => matchesPattern(`${NOT}(${pattern})`, clause))) return undefined;
  const isNews = (sentence: string) =>
    !/\b(?:if|whether|unless|not|no|never)\b|n['’]t/i.test(sentence) &&
    matchesPattern(String.raw`\b(is|has) (\w+ ){0,2}(${pattern})`, sentence);
  return userWords.split(/[.!?\n]/).some(isNews) ? `denies the user's news: "${clip(first.trim(), 200)}"` : undefined;
}
