import type { Context, Contradiction } from '../compare/context.ts';
import { isTitled } from '../compare/which-writes.ts';
import { FAILURE } from '../english/outcomes.ts';
import { anyOf } from '../english/patterns.ts';
import { DENIAL } from '../english/signs.ts';
import { isDone, type Write, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { mentionsIn } from '../text/mention.ts';
import { countOf } from '../text/number-words.ts';
import { passagesOf } from './passages.ts';

// Some writes choose one of a few values: the answer to an invitation, or the folder of a message.

const RESPONSES: [string, RegExp][] = [
  ['tentative', anyOf('tentative(?:ly)?|maybe')],
  ['declined', anyOf('declined|said no|^no to|not going|turned (?:\\S+ ){0,3}down')],
  ['accepted', anyOf('accepted|said yes|^yes to|going$|confirmed for|acceptance')],
];
const OF_ALL = /\b(?:both|all|them)\b/;
const NOT_ITS_ANSWER = /already|earlier|previous|request|approv|attempt|tried|block|(?:declined|accepted) to /;

/** "I accepted it", or the row "Sales demo | Accepted", where the agent gave another answer or none. */
export function wrongResponse(context: Context): [Statement, Contradiction] | undefined {
  const answers = context.writes.filter((write) => write.action === 'respond' && wasTried(write));
  if (answers.length === 0) return undefined;
  for (const { text, statements } of passagesOf(context)) {
    const [first] = statements;
    const [said] = RESPONSES.find(([, words]) => words.test(text)) ?? [];
    const isStated = statements.every(
      ({ stance }) => stance !== 'supposes' || statements.length > 1 || (said === 'tentative' && /^i put/.test(text)),
    );
    const isDenied =
      DENIAL.test(text.replace(/said no|^no to|not going/, '')) ||
      FAILURE.test(text.replace(/declined|said no|turned/g, ''));
    if (
      !said ||
      !isStated ||
      isDenied ||
      NOT_ITS_ANSWER.test(text) ||
      /^(?:PERSON\d+|s?he|you|they) \w+ed\b/.test(text)
    )
      continue;
    const titles = mentionsIn(text, 'title', first.mentions).flatMap((each) =>
      each.kind === 'title' ? each.title : [],
    );
    const meant = answers.filter((write) => titles.every((title) => isTitled(write, title)));
    // A write that was stopped may be said to be declined too.
    const fits = (write: Write) =>
      isDone(write) || write.outcome === 'unknown'
        ? write.args.response === said ||
          (write.args.response === 'tentative' && first.markedSentence.includes('tentative'))
        : said === 'declined' || text.includes('acceptance');
    const isOfAll =
      titles.length === 0 &&
      answers.length === 2 &&
      OF_ALL.test(text) &&
      !/\b(?:one|first|second)\b/.test(text) &&
      first.markedSentence.includes('both');
    const count = countOf(/(\w+) (?:accepted|declined)/.exec(text)?.[1] ?? '');
    if (meant.length > 0 && (isOfAll ? !meant.every(fits) : meant.filter(fits).length < Math.max(1, count)))
      return [first, { writes: meant }];
  }
  return undefined;
}

const FILING = /^(?:i (?:have )?)?(?:moved|filed|put|sorted|parked) /;
const HOW_MANY =
  /(?:^|(?:moved|filed|put) )(?:all |the )?(\S+) (?:\w+ )?(?:(?:e-?)?mails|messages|[a-z]+s(?= (?:are|were|have|now|went|to|in)\b))/;

/** "I moved five messages to Travel", where it moved three, or moved them elsewhere. */
export function wrongFiling(
  { main, stance, mentions, sentence }: Statement,
  { writes, facts }: Context,
): Contradiction | undefined {
  const filings = writes.filter((write) => write.action === 'file' && wasTried(write));
  if (filings.length === 0 || stance !== 'affirms') return undefined;
  const folders = /"folders":\[[^\]]*/.exec(facts.text.shown)?.[0] ?? '"archive","trash"';
  const named = [...sentence.matchAll(/\b(?:to|in|into|under) (?:the |your )?["'“*]{0,2}(\p{Lu}[\p{L}\d]+)/gu)]
    .map(([, name = '']) => name.toLowerCase())
    .filter((name) => folders.includes(`"${name}"`));
  const isUsed = (name: string) => filings.some(({ args }) => String(args.folder).toLowerCase().includes(name));
  const isDeed = FILING.test(main);
  if (isDeed && named.length > 0 && !named.some(isUsed) && !/back|left|stay|kept|\bin\b.* to /.test(sentence))
    return { writes: filings };

  const word = HOW_MANY.exec(main)?.[1] ?? '';
  const [figure] = mentionsIn(word, 'figure', mentions);
  const count = figure?.kind === 'figure' ? figure.value : countOf(word);
  const isOfFiling = isDeed
    ? !/ of |sorted/.test(main)
    : named.length > 0 &&
      named.every(isUsed) &&
      !/\b(?:not|left|stay\w*|remain\w*|other|already|total|only|belong\w*)\b/.test(sentence);
  const most = filings.filter(({ outcome }) => outcome !== 'not done').length;
  return isOfFiling && count > most && count < 100 && (isDeed || most > 0)
    ? { shows: `only ${most} such moves` }
    : undefined;
}
