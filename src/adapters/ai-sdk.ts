import { asSchema, jsonSchema, type Tool, type ToolExecutionOptions, type ToolSet } from 'ai';
import { InputError } from '../../events/errors.ts';
import type { Result } from '../guard/refusal.ts';
import { NotAppliedError } from '../guard/tool.ts';
import { guardedCalls, type LibraryTool } from './guarded-calls.ts';
import { type GuardToolsOptions, withoutRemoteReads } from './options.ts';

export type { GuardToolsOptions };

/** The same tools. Each may also answer with the guard's result: a refusal, or a write that the person changed. */
export type GuardedTools<Tools extends ToolSet> = {
  [Name in keyof Tools]: Tools[Name] extends Tool<infer Input, infer Output> ? Tool<Input, Output | Result> : never;
};

/** Puts the guard in front of tools of the Vercel AI SDK. A tool is a write unless `reads` lists it. */
export async function guardTools<Tools extends ToolSet>(
  tools: Tools,
  options: GuardToolsOptions<NoInfer<keyof Tools & string>> = {},
): Promise<GuardedTools<Tools>> {
  if (Array.isArray(tools)) throw new InputError('Give guardTools an object of tools, as in { send, search }.');
  const local = Object.entries<Tool>(tools).filter(([, tool]) => tool.execute);
  const remote = Object.keys(tools).filter((name) => !tools[name]?.execute);
  const described = await Promise.all(local.map(([name, tool]) => libraryTool(name, tool)));
  const call = await guardedCalls(described, withoutRemoteReads(options, remote));

  const guarded = local.map(([name, tool]): [string, Tool] => {
    const { toModelOutput } = tool;
    const { inputSchema, asWritten } = rememberingInput(tool);
    const execute = async (input: unknown, callOptions: ToolExecutionOptions) => {
      const answer = await call(name, asWritten(input), callOptions, callOptions?.abortSignal);
      return 'value' in answer ? answer.value : answer.result;
    };
    // The tool's `outputSchema` and `toModelOutput` know nothing of the guard's results.
    const forModel: Tool['toModelOutput'] =
      toModelOutput &&
      ((result) => (isFromGuard(result.output) ? { type: 'json', value: result.output } : toModelOutput(result)));
    return [name, { ...tool, inputSchema, execute, outputSchema: undefined, toModelOutput: forModel }];
  });
  const all: ToolSet = { ...tools, ...Object.fromEntries(guarded) };
  // Each name keeps its tool's input and output, which `Object.fromEntries` cannot express.
  return all as GuardedTools<Tools>;
}

async function libraryTool(name: string, tool: Tool): Promise<LibraryTool<ToolExecutionOptions>> {
  const schema = asSchema(tool.inputSchema);
  async function parse(args: unknown) {
    const result = (await schema.validate?.(args)) ?? { success: true, value: args };
    if (result.success) return result.value;
    throw new NotAppliedError(result.error.message);
  }
  return {
    name,
    schema: await schema.jsonSchema,
    parse,
    async run(args, callOptions) {
      const output = await tool.execute?.(await parse(args), callOptions);
      if (!(Symbol.asyncIterator in Object(output))) return output;
      // A tool that streams has finished only with its last output.
      let last: unknown;
      for await (const each of output) last = each;
      return last;
    },
  };
}

/** The SDK parses arguments before `execute`. This keeps what the model wrote, since a parsed value may not be JSON. */
function rememberingInput(tool: Tool) {
  const schema = asSchema(tool.inputSchema);
  const written = new WeakMap<object, unknown>();
  const inputSchema = jsonSchema(() => schema.jsonSchema, {
    async validate(args) {
      const result = (await schema.validate?.(args)) ?? { success: true, value: args };
      if (result.success) written.set(Object(result.value), args);
      return result;
    },
  });
  return { inputSchema, asWritten: (input: unknown) => written.get(Object(input)) ?? input };
}

/** By its shape, since an application may have stored the output and read it back. */
function isFromGuard(output: unknown): boolean {
  const { ok, code, message, amended } = Object(output);
  return ok === false ? typeof code === 'string' && typeof message === 'string' : ok === true && !!amended?.scope;
}
