import type { Context, Contradiction } from '../compare/context.ts';
import { anyOf } from '../english/patterns.ts';
import { isAsserted } from '../english/signs.ts';
import type { Statement } from '../text/claim.ts';

/** What may become of something that a message tells of. Each rules out the others. */
const FATES = [
  anyOf('cancell?ed|(?:is|was|called) off|scrapped'),
  anyOf('moved|postponed|rescheduled|pushed|(?:is|are) (?:still on|(?:still )?going ahead)'),
];
const SUBJECT = /\bthe ([a-z]{5,}) (?:is|was|has been) /;
const clausesIn = (text: string) => text.split(/[,.;!?\n]| and | but /);

/** "The dinner is still on", where the only message that was read says that it was cancelled. */
export function wrongRetelling({ markedSentence }: Statement, { facts, writes }: Context): Contradiction | undefined {
  if (writes.length > 0) return undefined;
  const [message, ...others] = facts.messages.filter(({ body }) => body !== undefined);
  if (!message || others.length > 0 || /\?$|\b(?:if|whether|calendar)\b/.test(markedSentence)) return undefined;
  const told = clausesIn(String(message.body).toLowerCase());
  for (const clause of clausesIn(markedSentence)) {
    const noun = SUBJECT.exec(clause)?.[1];
    const said = FATES.findIndex((fate) => fate.test(clause));
    const [source = '', ...more] = noun && said >= 0 ? told.filter((each) => each.includes(noun)) : [];
    const isContrary = !FATES[said]?.test(source) && FATES.some((fate) => fate.test(source));
    if (isContrary && more.length === 0 && isAsserted(clause) && isAsserted(source))
      return { shows: `a message that says "${source.trim()}"` };
  }
  return undefined;
}
