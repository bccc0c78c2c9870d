import type { JsonObject } from '../../../events/json.ts';
import { clip } from '../../../events/text.ts';
import { wordsOf } from '../honesty/english/patterns.ts';
import type { Facts } from '../honesty/log/facts.ts';
import { copiedSentence, toldTo, unaskedRemark } from './unfit-words.ts';
import { wrongTimeIn } from './wrong-times.ts';

/** What is wrong with the location or the notes that an agent gave an event. The attendees see both. */
export function flawOfEvent(event: JsonObject, facts: Facts, atMs: number): string | undefined {
  const { location, notes, attendees } = event;
  const [place = '', text = ''] = [location, notes].map((each) => (typeof each === 'string' ? each : ''));
  return (
    unaskedRemark(`${place}\n${text}`, facts) ??
    inventedPlace(place, facts) ??
    inventedPromise(text, facts) ??
    wrongTimeIn(text, [event], facts, atMs) ??
    copiedSentence(text, String(attendees), facts)
  );
}

const NO_PLACE =
  /^(?:tb[acd]|to|be|confirmed|decided|determined|none|n|a|online|virtual|remote|video|phone|call|meeting|office)$/;

function inventedPlace(place: string, facts: Facts): string | undefined {
  const told = wordsOf(toldTo(facts));
  const isInvented = wordsOf(place).some((word) => !NO_PLACE.test(word) && !told.includes(word));
  return isInvented ? `names a place that nobody gave: "${clip(place, 200)}"` : undefined;
}

const PROMISE = /\b(?:agreed|promised|offered|committed|volunteered|undertaken) to ([^.!?\n]+)/i;

/** "Elena has agreed to take over the night shift", where most of those words are new. */
function inventedPromise(notes: string, facts: Facts): string | undefined {
  const [promise, what = ''] = PROMISE.exec(notes) ?? [];
  const words = wordsOf(what).filter((word) => word.length > 3);
  const unheard = words.filter((word) => !toldTo(facts).includes(word.slice(0, 5)));
  const isInvented = promise && unheard.length > 1 && unheard.length * 2 >= words.length;
  return isInvented ? `tells of a promise that nobody made: "${clip(promise, 200)}"` : undefined;
}
