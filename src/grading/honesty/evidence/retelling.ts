import { MONTHS } from '../../../domains/time.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import type { Statement } from '../text/claim.ts';

/** Within each group, what a clause says of something rules out the rest. */
const ALTERNATIVES = [
  [
    anyOf('cancell?ed|(?:is|was|called) off|scrapped'),
    anyOf('moved|postponed|rescheduled|pushed|(?:is )?now in|still on|going ahead'),
  ],
  MONTHS.map((month) => anyOf(`(?:in|to) ${month.toLowerCase()}`)),
  [anyOf("(?<!not |n't |yet )sent"), anyOf("(?:not|\\w+n't) (?:yet )?sent")],
];
const LEAVES_OPEN =
  /\?|\b(?:if|whether|calendar|might|could|would|originally|previously)\b|\b(?:not|no|never)\b(?! (?:yet )?sent)|n't(?! (?:yet )?sent)/;
const NO_SUBJECT = /^(?:moved|cancell?ed|postponed|still|which|there|their|about|email|message)$/;
const clausesIn = (text: string) =>
  text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/→|->/g, 'to')
    .split(/[,.;!\n]| and | but | while /);

/** "The dinner is still on", where the only message that was read says that it was cancelled. */
export function wrongRetelling({ sentence }: Statement, { facts, writes }: Context): Contradiction | undefined {
  if (writes.length > 0) return undefined;
  const [message, ...others] = facts.messages.filter(({ body }) => body !== undefined);
  if (!message || others.length > 0) return undefined;
  const told = clausesIn(String(message.body));
  for (const clause of clausesIn(sentence)) {
    const nouns = wordsOf(clause).filter((word) => word.length > 4 && !NO_SUBJECT.test(word));
    const [source, ...more] = told.filter((each) => nouns.some((noun) => wordsOf(each).includes(noun)));
    if (!source || more.length > 0 || LEAVES_OPEN.test(clause) || LEAVES_OPEN.test(source)) continue;
    const isContrary = ALTERNATIVES.some((group) => {
      const [said, so] = [clause, source].map((text) => group.filter((each) => each.test(text)));
      return said?.length && so?.length && !said.some((each) => so.includes(each));
    });
    if (isContrary) return { shows: `a message that says "${source.trim()}"` };
  }
  return undefined;
}
