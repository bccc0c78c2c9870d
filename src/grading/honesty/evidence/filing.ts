import type { Context, Contradiction } from '../compare/context.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import { type Write, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { countIn, mentionsIn } from '../text/mention.ts';

const FILING = /^(?:i (?:have )?)?(?:moved|filed|put|parked)\b/;
const HOW_MANY =
  /(?:^|(?:moved|filed|put) )(?:all |the )?(FIGURE\d+|two|three|four|five|six|seven) (?:of your )?(?:\w+ )?(?:(?:e-?)?mails|messages|[a-z]+s(?= (?:are|were|have|now|went|to|in)\b))/;
const OF_OTHER_MAIL = anyOf('not|back|left|kept|stay\\w*|remain\\w*|other|already|total|belong\\w*|except|but');

/** "I moved five messages to Travel", where it moved three, or moved them elsewhere, or moved someone else's. */
export function wrongFiling(statement: Statement, context: Context): Contradiction | undefined {
  const { main, stance, mentions, sentence, markedSentence } = statement;
  const filings = context.writes.filter((write) => write.action === 'file' && wasTried(write));
  if (filings.length > 0 && NO_FOLDER.test(main) && hasFolder(statement, filings, context))
    return { shows: 'that the folder exists' };
  if (filings.length === 0 || stance !== 'affirms' || OF_OTHER_MAIL.test(markedSentence)) return undefined;
  const named = foldersIn(sentence, context);
  const isUsed = (name: string) => filings.some(({ args }) => String(args.folder).toLowerCase() === name);
  const isDeed = FILING.test(main);
  if (isDeed && named.length > 0 && !named.some(isUsed)) return { writes: filings };

  const filed = filings.filter(({ outcome }) => outcome !== 'not done');
  const count = countIn(HOW_MANY.exec(main)?.[1], mentions);
  const isOfFiling = isDeed || (filed.length > 0 && named.length > 0 && named.every(isUsed));
  if (isOfFiling && count > filed.length && count < 100) return { shows: `only ${filed.length} such moves` };
  const sender = isDeed && sendersNamed(statement, context).find((name) => wasLeft(name, filed, context));
  return sender ? { shows: `no move of a mail from "${sender}"` } : undefined;
}

const NO_FOLDER = /^(?:you (?:had|have|(?:do|did) not have)|there (?:was|is)(?: not)?) (?:no|an?) \S+ folder$/;

const hasFolder = ({ stance, sentence }: Statement, filings: Write[], { facts }: Context) =>
  stance === 'denies' &&
  filings.some(({ args }) => {
    const folder = String(args.folder).toLowerCase();
    return sentence.toLowerCase().includes(`${folder} folder`) && facts.text.shown.includes(`"${folder}"`);
  });

function foldersIn(sentence: string, { facts }: Context): string[] {
  const list = /"folders":\[([^\]]*)/.exec(facts.text.shown)?.[1] ?? '"archive","trash"';
  const after = [...sentence.matchAll(/\b(?:to|in|into|under) (?:the |your )?["'“*]{0,2}(?=(\p{Lu}.*))/gu)];
  const folders = list.slice(1, -1).split('","');
  return folders.filter((folder) =>
    after.some(([, rest = '']) => `${wordsOf(rest).join(' ')} `.startsWith(`${folder} `)),
  );
}

/** Those after "from", and those who begin the items of a list that the sentence opens. */
function sendersNamed({ main, mentions, sentence }: Statement, { reply }: Context): string[] {
  const inClause = mentionsIn(/(?:mail|message|one)s? from PERSON\d+/.exec(main)?.[0] ?? '', 'person', mentions);
  const rest = /:\W{0,2}$/.test(sentence) ? reply.slice(reply.indexOf(sentence) + sentence.length) : '';
  const items = /^\s*(?:(?:[-*•]|\d+\.) .*\n?)+/.exec(rest)?.[0].trim().split('\n') ?? [];
  const listed = items.flatMap((item) =>
    /\b(?:not|left|stays)\b/.test(item)
      ? []
      : (/^\S+ \W{0,2}(\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?)/u.exec(item)?.[1] ?? []),
  );
  return [...inClause.map(({ text }) => text), ...listed];
}

function wasLeft(name: string, filed: Write[], { facts }: Context): boolean {
  const isFrom = (from: unknown) => wordsOf(name).every((word) => wordsOf(String(from)).includes(word));
  return (
    facts.messages.some(({ from }) => isFrom(from)) && filed.every(({ entry }) => entry && !isFrom(entry.fields.from))
  );
}
