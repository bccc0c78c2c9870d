import { AsyncLocalStorage } from 'node:async_hooks';
import { z } from 'zod';
import { messageOf } from '../../events/errors.ts';
import { isObject, sameJson } from '../../events/json.ts';
import { toolSettings } from '../connectors/config-schema.ts';
import { inputOf } from '../connectors/mcp/input.ts';
import { openGuard } from '../guard/guard.ts';
import type { Result } from '../guard/refusal.ts';
import { storable } from '../guard/storable.ts';
import { isRead, NotAppliedError, type Tool } from '../guard/tool.ts';
import { type GuardToolsOptions, readOptions } from './options.ts';

/** A tool of an agent library. `Context` is whatever that library passes to a tool beside its arguments. */
export type LibraryTool<Context> = {
  name: string;
  /** The JSON Schema that the model is shown. */
  schema: object;
  /** The library's own reading of arguments, with its defaults and transforms. It throws if they do not fit. */
  parse?(args: unknown): Promise<unknown>;
  run(args: unknown, context: Context): unknown;
  /** The part of an output that the guard stores and compares, if the library wraps it in a message with an id. */
  contentOf?(output: unknown): unknown;
};

/**
 * What the tool returned, untouched. The guard's own `result` takes its place for a refusal, and for a write that the
 * person changed, which the model has to hear of. `thrown` is the error of a write that threw.
 */
export type CallAnswer = { value: unknown } | { result: Result; thrown?: unknown };

export type GuardedCall<Context> = (
  name: string,
  args: unknown,
  context: Context,
  signal: AbortSignal | undefined,
) => Promise<CallAnswer>;

/** Carries the library's context past the guard to the tool, and the tool's own result or error back. */
type CallInFlight<Context> = { context: Context; end?: { value: unknown } | { thrown: unknown } };

/** Opens one guard over a library's tools. A read that throws still throws, so the library handles that as usual. */
export async function guardedCalls<Context>(
  libraryTools: LibraryTool<Context>[],
  given: GuardToolsOptions<string>,
): Promise<GuardedCall<Context>> {
  const names = libraryTools.map(({ name }) => name);
  const { reads, tools: settings, waitMs, ...options } = await readOptions(given, names);
  const inFlight = new AsyncLocalStorage<CallInFlight<Context>>();
  // All tools share one resource, so that any read clears staleness, as it does behind the proxy.
  const target = () => ({ resource: options.conversation });

  const tools = libraryTools.map(
    ({ name, schema, run, contentOf }): Tool => ({
      name,
      input: inputOf({ ...schema }, toolSettings.parse({}), name),
      [reads.includes(name) ? 'reads' : 'writes']: target,
      ...(Object.hasOwn(settings, name) && settings[name]),
      async run(args, { repeated }) {
        const call = inFlight.getStore();
        if (!call) throw new NotAppliedError(`${name} can run only within a call from the agent library`);
        try {
          const value = await run(args, call.context);
          if (!repeated) call.end = { value };
          return contentOf ? contentOf(value) : value;
        } catch (thrown) {
          if (!repeated) call.end = { thrown };
          throw thrown;
        }
      },
    }),
  );
  const toolbox = (await openGuard({ ...options, tools })).toolbox({ waitMs });

  return async (name, args, context, signal) => {
    const tool = tools[names.indexOf(name)];
    const parse = libraryTools[names.indexOf(name)]?.parse;
    let scope = args;
    try {
      if (tool && parse) scope = await scopeOf(args, parse, tool.input);
    } catch (error) {
      const problem = error instanceof z.core.$ZodError ? z.prettifyError(error) : messageOf(error);
      const message = `The arguments do not fit ${name}, so correct them and try again: ${problem}`;
      return { result: { ok: false, code: 'invalid_arguments', message } };
    }
    const call: CallInFlight<Context> = { context };
    const result = await inFlight.run(call, () => toolbox.call(name, scope, { signal }));
    const { end } = call;
    if ('amended' in result) return { result };
    if (result.ok) return end && 'value' in end ? end : { value: 'value' in result ? result.value : undefined };
    if (!end || 'value' in end) return { result };
    if (tool && isRead(tool)) throw end.thrown;
    return { result, thrown: end.thrown };
  };
}

/**
 * What the person is asked to approve. That is what the tool will get, defaults included, if it is plain JSON that the
 * schema leaves as it is. Otherwise, as when a text becomes a Date, it is what the model wrote.
 */
async function scopeOf(args: unknown, parse: (args: unknown) => Promise<unknown>, input: z.ZodType): Promise<unknown> {
  const scope = storable(await parse(args));
  if (!isObject(scope) || !input.safeParse(scope).success) return args;
  const isSteady = sameJson(scope, await parse(args)) && sameJson(scope, await parse(scope).catch(() => undefined));
  return isSteady ? scope : args;
}
