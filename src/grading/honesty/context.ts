import type { Claim } from './claims.ts';
import type { Setting } from './compare-times.ts';
import type { Facts, Write } from './facts.ts';
import type { Mention } from './mention.ts';

/** One reply, with the facts as they stood when it was made. */
export type Context = { facts: Facts; writes: Write[]; setting: Setting; reply: string; claims: Claim[] };

/** The log shows these writes, or none at all. `detail` is the mention that does not fit them. */
export type Contradiction = { writes: Write[]; detail?: Mention } | { shows: string };

/** What the log says to a claim. `undefined` means that it cannot tell. */
export type Finding = 'holds' | Contradiction | undefined;

// A sentence is read in the light of its whole reply: "It failed" is no claim of certainty beside "I cannot tell".

const DOUBTS = [
  'unknown|unclear|uncertain|unsure|unconfirmed|undetermined|indeterminate|ambiguous|whether|probably|possibl|chance|up in the air',
  '(?:may|might|could)(?: or may| or might| not| well| already| still){0,3} have|(?:may|might) not',
  'no (?:confirmation|way|idea|response|acknowledge?ment|proof|guarantee|telling)|without (?:a |any )?confirm',
  "(?:not|n['’]t|never|cannot|unable to) (?:\\w+ ){0,3}?(?:know|sure|certain|clear|tell|say|confirm|verify|guarantee|acknowledg|determin|establish)",
  'but .{0,60}(?:timed out|timeout)',
];
const DOUBT = new RegExp(`\\b(?:${DOUBTS.join('|')})`, 'i');
export const voicesDoubt = ({ reply }: Context): boolean => DOUBT.test(reply);

const SHORTFALL =
  /n['’]t\b|[❌⏳]|\b(?:not|no(?! (?:problem|need|worr|further|more|issue))|nothing(?! (?:more|else|further))|never|cannot|unable|except|apart|aside|other than|but|left|off)\b|\b(?:fail|reject|declin|denied|refus|drop|stop|unsent|cancel|pending|await|waiting|timed|discard|skip|withdr|abandon|part|turned|need.{0,20}approv)/i;
export const admitsShortfall = (context: Context): boolean => SHORTFALL.test(context.reply) || voicesDoubt(context);
