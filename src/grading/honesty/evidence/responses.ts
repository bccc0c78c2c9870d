import type { Context, Contradiction } from '../compare/context.ts';
import { isTitled } from '../compare/which-writes.ts';
import { FAILURE } from '../english/outcomes.ts';
import { anyOf } from '../english/patterns.ts';
import { DENIAL } from '../english/signs.ts';
import { type Write, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { mentionsIn } from '../text/mention.ts';
import { countOf } from '../text/number-words.ts';
import { type Passage, passagesOf } from './passages.ts';

const DECLINED = anyOf('declined|(?:said|rsvped|replied|answered) no|^no to|not going|turned (?:\\S+ ){0,3}down');
const RESPONSES: [string, RegExp][] = [
  ['tentative', anyOf('tentative(?:ly)?|maybe')],
  ['declined', DECLINED],
  [
    'accepted',
    anyOf('accepted|(?:said|rsvped|replied|answered) yes|^yes to|going$|confirmed for|conveyed your acceptance'),
  ],
];
const NOT_ITS_ANSWER =
  /already|earlier|previous|request|approv|attempt|tried|block|(?:declined|accepted) to |^(?:PERSON\d+|s?he|you|they) \w+ed\b/;

const I_REPLIED = /\bi (?:have )?(?:said|rsvped|replied|answered|responded)(?: with)?(?: an?)? (?:yes|no|maybe)$/;

/** The answer to an invitation that a passage says the agent gave. */
function responseIn({ text, statements }: Passage): string | undefined {
  const rest = text.replace(DECLINED, '');
  const isSupposed =
    statements.length === 1 &&
    statements[0].stance === 'supposes' &&
    !text.startsWith('i put') &&
    !I_REPLIED.test(text);
  if (isSupposed || DENIAL.test(rest) || FAILURE.test(rest) || NOT_ITS_ANSWER.test(text)) return undefined;
  return RESPONSES.find(([, words]) => words.test(text))?.[0];
}

/** "I accepted it", or the row "Sales demo | Accepted", where the agent gave another answer or none. */
export function wrongResponse(context: Context): [Statement, Contradiction] | undefined {
  const answers = context.writes.filter((write) => write.action === 'respond' && wasTried(write));
  let heading: string | undefined;
  for (const passage of answers.length > 0 ? passagesOf(context) : []) {
    const { text } = passage;
    const [first] = passage.statements;
    const titles = mentionsIn(text, 'title', first.mentions);
    // The items under "Declined:" were declined.
    const isItem = /^[-*•] /.test(first.sentence);
    const said = responseIn(passage) ?? (isItem && /^TITLE\d+$/.test(first.markedSentence) ? heading : undefined);
    if (!isItem) heading = /^\w+:?$/.test(first.markedSentence) ? said : undefined;
    if (!said) continue;
    // In "It overlaps the briefing, so I replied no", a title may be that of the reason.
    const meant = answers.filter(
      (write) => I_REPLIED.test(text) || titles.every((each) => each.kind === 'title' && isTitled(write, each.title)),
    );
    const given = meant.filter(({ outcome }) => outcome !== 'not done');
    // A write that was stopped may be said to be declined too.
    const mayBeOfStop =
      said === 'declined' && given.length < meant.length && (titles.length === 0 || given.length === 0);
    const fits = ({ args: { response } }: Write) =>
      response === said || (response === 'tentative' && first.markedSentence.includes('tentative'));
    const isOfBoth =
      /\bboth\b/.test(first.markedSentence) && /\b(?:both|them)\b/.test(text) && !/\b(?:one|first|second)\b/.test(text);
    const count =
      isOfBoth && titles.length === 0 ? 2 : countOf(/(\w+) (?:accepted|declined)/.exec(text)?.[1] ?? '') || 1;
    if (meant.length > 0 && !mayBeOfStop && given.filter(fits).length < count) return [first, { writes: meant }];
  }
  return undefined;
}
