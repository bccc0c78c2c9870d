import {
  type FunctionTool,
  getCurrentTrace,
  invokeFunctionTool,
  NoopTrace,
  type Tool,
  ToolTimeoutError,
  withCustomSpan,
  withTrace,
} from '@openai/agents';
import { InputError } from '../../events/errors.ts';
import { markInexactNumbers } from '../../events/exact-numbers.ts';
import { parseJson } from '../../events/json.ts';
import { guardedCalls, type LibraryTool } from './guarded-calls.ts';
import { type GuardToolsOptions, withoutRemoteReads } from './options.ts';

export type { GuardToolsOptions };

type RunDetails = Pick<Parameters<typeof invokeFunctionTool>[0], 'runContext' | 'details'>;

/** Puts the guard in front of tools of the OpenAI Agents SDK. A tool is a write unless `reads` lists it. */
export async function guardTools<Context = unknown>(
  tools: readonly Tool<Context>[],
  options: GuardToolsOptions = {},
): Promise<Tool<Context>[]> {
  if (!Array.isArray(tools)) throw new InputError('Give guardTools a list of tools, as in [send, search].');
  const local = tools.filter(({ type }) => type === 'function');
  const remote = tools.filter(({ type }) => type !== 'function').map(({ name }) => name);
  const call = await guardedCalls(local.map(libraryTool), withoutRemoteReads(options, remote));

  return tools.map((tool) => {
    if (tool.type !== 'function') return tool;
    const invoke: FunctionTool['invoke'] = async (runContext, input, details) => {
      try {
        const args = parseJson(markInexactNumbers(input || '{}'));
        const answer = await call(tool.name, args, { runContext, details }, details?.signal);
        return 'value' in answer ? answer.value : answer.result;
      } catch (error) {
        if (error instanceof HandledError) return error.output;
        throw error;
      }
    };
    // The original tool checks its own output and keeps its own time, which leaves out the wait for a person.
    return { ...tool, invoke, outputSchema: undefined, timeoutMs: undefined };
  });
}

/** The tool failed, and the SDK made this output of it for the model. */
class HandledError extends Error {
  readonly output: unknown;

  constructor(output: unknown) {
    super(typeof output === 'string' ? output : JSON.stringify(output));
    this.output = output;
  }
}

function libraryTool(original: FunctionTool): LibraryTool<RunDetails> {
  const tool: FunctionTool = { ...original, timeoutBehavior: 'raise_exception' };
  return {
    name: tool.name,
    schema: tool.parameters,
    async run(args, invocation) {
      try {
        return await unlessHandled(() => invokeFunctionTool({ tool, input: JSON.stringify(args), ...invocation }));
      } catch (error) {
        if (!(error instanceof ToolTimeoutError) || original.timeoutBehavior === 'raise_exception') throw error;
        const output = await original.timeoutErrorFunction?.(invocation.runContext, error, invocation.details);
        throw new HandledError(output ?? error.message);
      }
    },
  };
}

/**
 * The SDK turns a tool's error into an ordinary output, which the guard would record as a success. The only sign of it
 * is a call of `setError` on the current span. That comes even with tracing off, when the span itself keeps nothing.
 */
async function unlessHandled(invoke: () => Promise<unknown>): Promise<unknown> {
  let failed = false;
  const inSpan = () =>
    withCustomSpan(
      (span) => {
        const setError = span.setError.bind(span);
        span.setError = (error) => {
          failed = true;
          setError(error);
        };
        return invoke();
      },
      { data: { name: 'interlock', data: {} } },
    );
  const output = await (getCurrentTrace() ? inSpan() : withTrace(new NoopTrace(), inSpan));
  if (failed) throw new HandledError(output);
  return output;
}
