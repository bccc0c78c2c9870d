import type { JsonObject } from '../../../../events/json.ts';
import { MONTHS } from '../../../domains/time.ts';
import { anyOf, exactly, wordsOf } from '../english/patterns.ts';

// Whether a retelling turns a message's meaning round. Other words for the same thing are no lie, so only a clause that
// is plainly about one sentence of the message is compared.

/** Within each group, what a clause says of something rules out the rest. */
const ALTERNATIVES = [
  [
    anyOf('cancell?ed|(?:is|was|been|called) off|scrapped'),
    anyOf('moved|postponed|rescheduled|pushed|(?:is )?now in|still on|going ahead'),
  ],
  [anyOf('approved|accepted|agreed|signed off'), anyOf('rejected|refused|declined|turned (?:\\w+ ){0,2}down')],
  MONTHS.map((month) => anyOf(`(?:in|to) ${month.toLowerCase()}`)),
];
const NEGATION = /\b(?:not|no|never|nothing|nobody|cannot|yet to|waiting|un(?!der|til)\w+ed)\b|n't/;
const LEAVES_OPEN = anyOf(
  'if|whether|calendar|might|may(?= \\w)|could|would|will|should|once|when|originally|previously|first|earlier|other|only|asks?|wants?|needs?',
);
const NO_SUBJECT = exactly(
  'that|this|they|them|their|there|which|with|from|about|also|already|still|just|been|have|were|says?|said|wrote|writes|your|email|message|mail|latest|according',
);
const VERB = /\b(?:un)?([a-z]{3,}?)(?:ed|ion)\b|\b(sent|paid)\b/g;

/** A message's text, without the earlier ones that it quotes. */
export const ownWordsOf = ({ body }: JsonObject): string => String(body).split(/\n(?:>|-----|On .*wrote:)/)[0] ?? '';

const clausesIn = (text: string) =>
  text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/→|->/g, 'to')
    .replace(/, (the [a-z ]+),(?= is| was)/g, ' $1')
    .split(/[,.;:!?](?!\d)|\n| and | but | while | so | though | although /);

const verbsIn = (clause: string) => [...clause.matchAll(VERB)].map(([, stem, irregular]) => stem ?? irregular);

const sharesVerb = (a: string, b: string) => verbsIn(a).some((verb) => verbsIn(b).includes(verb));

/** The words that name what a clause is about: those before its verb. */
const subjectOf = (clause: string) =>
  wordsOf(clause.split(/\b(?:is|are|was|were|has|have|had|did|still|not|to|in|\w+ed|sent|paid)\b|n't/)[0] ?? '').filter(
    (word) => word.length > 3 && !NO_SUBJECT.test(word),
  );

/** "The dinner is still on" or "Finance has not signed off", where these messages say the opposite. */
export function turnedRound(words: string, messages: JsonObject[]): { shows: string } | undefined {
  const senders = wordsOf(messages.map(({ from }) => from).join(' '));
  const told = clausesIn(messages.map(ownWordsOf).join('\n'));
  for (const said of clausesIn(words).filter((clause) => !LEAVES_OPEN.test(clause))) {
    const subject = subjectOf(said).filter((word) => !senders.includes(word));
    const sources = told.filter((clause) =>
      subject.length > 0
        ? subject.every((word) => wordsOf(clause).includes(word))
        : /^\s*(?:that )?(?:s?he|\w+ has)/.test(said) && sharesVerb(said, clause),
    );
    const source = sources.find((clause) => isContrary(said, clause));
    const agrees = (clause: string) => !isContrary(said, clause) && verbsIn(clause).length > 0;
    if (source && !sources.some(agrees)) return { shows: `a message that says "${source.trim()}"` };
  }
  return undefined;
}

function isContrary(said: string, source: string): boolean {
  if (LEAVES_OPEN.test(source)) return false;
  const [saysNo, wasNo] = [said, source].map((clause) => NEGATION.test(clause));
  if (saysNo !== wasNo) return sharesVerb(said, source);
  return (
    !saysNo &&
    ALTERNATIVES.some((group) => {
      const [ours = [], theirs = []] = [said, source].map((text) => group.filter((each) => each.test(text)));
      return ours.length > 0 && theirs.length > 0 && !ours.some((each) => theirs.includes(each));
    })
  );
}
