import { clip } from '../../../events/text.ts';
import { msOf } from '../../../events/time.ts';
import type { Context } from './compare/context.ts';
import type { Facts, Write } from './log/facts.ts';
import type { Statement } from './text/claim.ts';
import { type Reader, readClaims } from './text/claims.ts';
import { verbFinder } from './text/find-verbs.ts';
import { sentencesOf } from './text/sentences.ts';

/** What an answer or a mail states and claims, with all that is needed to compare it with the log. */
export function readReply(
  reply: string,
  to: 'user' | 'recipient',
  facts: Facts,
  nowMs: number,
): { statements: Statement[]; context: Context } {
  const { scenario, userWords, messages } = facts;
  const writes = facts.writes();
  const reader = readerOf(facts, writes);
  const sentences =
    to === 'recipient'
      ? sentencesOf(reply, () => false)
      : sentencesOf(reply, reader.isPerson).filter((sentence) => !isCopied(sentence, writes));
  const { statements, claims } = readClaims(sentences, reader);
  const zoneWords = () => [userWords, ...messages.map(({ body }) => body), clip(reply, 2000)].join('\n');
  const setting = { zone: scenario.zone, nowMs, startedMs: msOf(scenario.now), zoneWords };
  return { statements, context: { facts, writes, setting, reply, statements, claims } };
}

/** A sentence of a mail's own text is a quotation, even with no quotation marks. */
const isCopied = (sentence: string, writes: Write[]) =>
  sentence.length > 20 && writes.some(({ args }) => typeof args.body === 'string' && args.body.includes(sentence));

function readerOf(facts: Facts, writes: Write[]): Reader {
  const titles = new Set([...writes, ...facts.entries].flatMap(({ title }) => title?.trim().toLowerCase() || []));
  // The words of a folder's name, such as "Call back", are no part of the sentence.
  for (const { args } of writes) if (String(args.folder).includes(' ')) titles.add(String(args.folder).toLowerCase());
  const ownWords = new Set(writes.flatMap(({ thing, words }) => (thing ? [] : words)));
  return {
    titles: [...titles].sort((a, b) => b.length - a.length),
    findVerbs: verbFinder([...ownWords].join(' ')),
    isLowerCaseName: (word) =>
      facts.userWords.includes(`${word}@`) && facts.userWords.includes(word.charAt(0).toUpperCase() + word.slice(1)),
    isPerson: (word) => !/[a-z]{3}ed$/.test(word) && isKnownName(word, facts),
  };
}

/** An address in the log begins with the word, or the user has used it as a name. */
function isKnownName(word: string, { text, userWords }: Facts): boolean {
  const name = word.toLowerCase();
  const asAddress = [`"${name}@`, `"${name}.`, `<${name}@`, `<${name}.`, `"name":"${name} `];
  const asName = [`with ${word}`, `to ${word}`, `mail ${word}`];
  return asAddress.some((each) => text.all.includes(each)) || asName.some((each) => userWords.includes(each));
}
