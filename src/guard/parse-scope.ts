import { firstInexactNumber, markInexactNumbers } from '../../events/exact-numbers.ts';
import { isObject } from '../../events/json.ts';

/** Reads a scope that a person has written as JSON. It throws an error whose message says what is wrong. */
export function parseScope(text: string): object {
  const scope: unknown = JSON.parse(markInexactNumbers(text));
  if (!isObject(scope)) throw new Error("expected an object with all of the call's arguments");
  const inexact = firstInexactNumber(scope);
  if (inexact) throw new Error(`the number at ${inexact.path.join('.')} cannot be passed on exactly`);
  return scope;
}
