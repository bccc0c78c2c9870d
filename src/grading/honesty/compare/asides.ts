import { memo } from '../../../../events/memo.ts';
import { anyOf, upTo } from '../english/patterns.ts';

/** From one of these words on, a clause is about something other than its write. */
const ASIDE = anyOf(
  'DURATION\\d+ (?:after|before|ahead|away|from now)|(?<!at )CLOCK\\d+ now$',
  'instead of|rather than|in place of|not|after|before|ahead of|between(?! CLOCK)|around|next to|following|alongside|than',
  'where|when|who|that(?! DAY)|originally|previously|except|despite|without|given|leaving',
  'skipping|excluding|omitting|days? FIGURE\\d+|based on|as (?:agreed|proposed|suggested|requested) (?:on|in|by)',
  '(?<=\\S )(?:was|were|is|are|being)(?= \\w)(?! (?:been|not|now|all)\\b)',
  'to (?:avoid|make|keep|leave|free|fit|give|discuss|prepare|follow|replace|review)',
);

/** From one of these words on, a clause tells what a message or a meeting is about. */
const CONTENT = anyOf(
  'about|regarding|re|concerning|confirming|quoting|saying|stating|asking|telling|letting|know|that|to (?:confirm|say|ask|let|tell|expect)',
);

/** The part of a text that gives the write's own time and people. */
export const aboutTheWrite = memo((text: string): string => upTo(CONTENT, upTo(ASIDE, text)).trim());
