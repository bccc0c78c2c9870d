import { isObject } from '../../../../events/json.ts';
import { NotAppliedError } from '../../../guard/tool.ts';

/** A server has answered a read, and says that the thing does not exist. */
export class MissingError extends NotAppliedError {}

const PASSING =
  /rate.?limit|too many requests|\b(?:401|408|429|5\d\d)\b|timed? ?out|unavailable|overloaded|try again|unauthori[sz]ed|\bhost\b|connection|ECONN|EAI_AGAIN|ENOTFOUND|EBUSY/i;
const MISSING = /ENOENT|no such|not found|not exist|\b404\b/i;

/**
 * What a read's error reply says: that the thing is `missing`, something else about it, or only that the service has
 * `trouble` just now. Trouble shows nothing of the thing, and so can check nothing.
 */
export function meaningOfError(message: string, args: unknown): 'missing' | 'trouble' | 'other' {
  // The thing's own name, such as `timeouts.md`, says nothing about the error.
  const names = Object.values(isObject(args) ? args : {})
    .flat()
    .map(String)
    .filter(Boolean);
  const words = names.reduce(withoutWord, message).replace(/\S*[\\/]\S*/g, '');
  if (PASSING.test(words)) return 'trouble';
  return MISSING.test(words) ? 'missing' : 'other';
}

const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Takes a name out only where it stands alone. The id 2 is no part of "HTTP 502". */
const withoutWord = (text: string, name: string): string =>
  text.replaceAll(name, (_, at: number) =>
    WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + name.length)) ? name : '',
  );
