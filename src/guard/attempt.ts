import { messageOf } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import { type Json, LIMITS, tooDeep } from '../../events/json.ts';
import { clip, sentence } from '../../events/text.ts';
import { isStale, type Tool } from './tool.ts';

export type Ended = { value: unknown } | { error: unknown };

/** Runs tool code to its end, whether it returns, throws or rejects. Synchronous code gives its end without a promise. */
export function ended(run: () => unknown): Ended | Promise<Ended> {
  try {
    const value = run();
    if (typeof Object(value).then !== 'function') return { value };
    return Promise.resolve(value).then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
  } catch (error) {
    return { error };
  }
}

/** An abort signal that is made only if the tool asks for it: most never do, and making one is slow. */
export class Abort {
  #controller?: AbortController;
  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }
}

/** If a tool found its data out of date, the fact that records this. */
export const staleFacts = (resource: string, end: Ended): Fact[] =>
  'error' in end && isStale(end.error) ? [{ type: 'resource.staled', data: { resource } }] : [];

export const errorText = (error: unknown) => sentence(clip(messageOf(error), 2000) || 'No reason was given');

export const contextOf = (idempotencyKey: string, abort: Abort): Parameters<Tool['run']>[1] => ({
  idempotencyKey,
  get signal() {
    return abort.controller.signal;
  },
});

/** How `running` ended, or undefined if it has not within `timeoutMs`. */
export function within(timeoutMs: number, running: Ended | Promise<Ended>, abort?: Abort): Promise<Ended | undefined> {
  if (!(running instanceof Promise)) return Promise.resolve(running);
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      resolve(undefined);
      abort?.controller.abort(new Error(`No answer within ${timeoutMs} ms`));
    }, timeoutMs);
    running.then((end) => {
      clearTimeout(timer);
      resolve(end);
    });
  });
}

/** A replacer is slow, so it is used only where a bigint has made the plain way fail. */
export function stringify(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item));
  }
}

/** A result as the log keeps it. The write has happened, so a result that cannot be kept must not undo that. */
export function storable(value: unknown): Json | undefined {
  try {
    const text = stringify(value);
    if (text === undefined) return undefined;
    if (text.length > LIMITS.resultChars) return { omitted: `It is longer than ${LIMITS.resultChars} characters.` };
    const copy = JSON.parse(text);
    return text.length > 2 * LIMITS.depth && tooDeep(copy)
      ? { omitted: `It is nested more than ${LIMITS.depth} levels deep.` }
      : copy;
  } catch (error) {
    return { omitted: `It is not JSON: ${messageOf(error).split('\n')[0]}` };
  }
}
