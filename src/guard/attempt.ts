import { messageOf } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import { clip, sentence } from '../../events/text.ts';
import { isStale, type Tool } from './tool.ts';

/** What a function returned, or what it threw. */
export type Completion = { value: unknown } | { error: unknown };

/** Runs a function and captures its value or its error. The result is a promise only if the function returned one. */
export function runToCompletion(run: () => unknown): Completion | Promise<Completion> {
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

/**
 * An AbortController that is created only when it is used. Most tools never read their signal, and creating one is
 * slow.
 */
export class LazyAbort {
  #controller?: AbortController;
  get controller(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }
}

/** The `resource.staled` fact, if the tool threw a `StaleError`. */
export const staleFacts = (resource: string, end: Completion): Fact[] =>
  'error' in end && isStale(end.error) ? [{ type: 'resource.staled', data: { resource } }] : [];

export const errorText = (error: unknown) => sentence(clip(messageOf(error), 2000) || 'No reason was given');

export const toolContextOf = (idempotencyKey: string, abort: LazyAbort): Parameters<Tool['run']>[1] => ({
  idempotencyKey,
  get signal() {
    return abort.controller.signal;
  },
});

/** Runs a function that changes nothing. Running out of time is an error like any other. */
export async function runWithin(timeoutMs: number, run: (abort: LazyAbort) => unknown): Promise<Completion> {
  const abort = new LazyAbort();
  const running = runToCompletion(() => run(abort));
  return (
    (await withTimeout(timeoutMs, running, abort)) ?? { error: new Error(`No answer came within ${timeoutMs} ms`) }
  );
}

/** Waits for `running`. After `timeoutMs`, it returns undefined and fires `abort`. */
export function withTimeout(
  timeoutMs: number,
  running: Completion | Promise<Completion>,
  abort?: LazyAbort,
): Promise<Completion | undefined> {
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
