import { ToolMessage } from '@langchain/core/messages';
import {
  isStructuredTool,
  StructuredTool,
  type StructuredToolInterface,
  type ToolRunnableConfig,
} from '@langchain/core/tools';
import { toJsonSchema } from '@langchain/core/utils/json_schema';
import { interopParseAsync, isInteropZodSchema } from '@langchain/core/utils/types';
import { InputError } from '../../events/errors.ts';
import { type GuardedCall, guardedCalls, type LibraryTool } from './guarded-calls.ts';
import type { GuardToolsOptions } from './options.ts';

export type { GuardToolsOptions };

type CallConfig = ToolRunnableConfig | undefined;

/** Puts the guard in front of LangChain's tools. A tool is a write unless `reads` lists it. */
export async function guardTools(
  tools: readonly StructuredToolInterface[],
  options: GuardToolsOptions = {},
): Promise<StructuredTool[]> {
  if (!Array.isArray(tools) || !tools.every(isStructuredTool))
    throw new InputError("Give guardTools a list of LangChain's tools, such as those that tool() makes.");
  const call = await guardedCalls(tools.map(libraryTool), options);
  return tools.map((tool) => new GuardedTool(tool, call));
}

function libraryTool(tool: StructuredToolInterface): LibraryTool<CallConfig> {
  const { name, schema } = tool;
  return {
    name,
    schema: toJsonSchema(schema),
    parse: isInteropZodSchema(schema) ? (args) => interopParseAsync(schema, args) : undefined,
    contentOf: (output) => (ToolMessage.isInstance(output) ? output.content : output),
    async run(args, config) {
      const toolCall = config?.toolCall && { ...config.toolCall, name, args, type: 'tool_call' };
      const output = await tool.invoke(toolCall ?? args, config);
      if (ToolMessage.isInstance(output) && output.status === 'error') throw new Error(output.text);
      return output;
    },
  };
}

/** It looks like the original to a model. The original does its own parsing, callbacks and formatting. */
class GuardedTool extends StructuredTool {
  name: string;
  description: string;
  schema: StructuredTool['schema'];
  readonly #guarded: GuardedCall<CallConfig>;

  constructor(tool: StructuredToolInterface, guarded: GuardedCall<CallConfig>) {
    const { metadata, extras, defaultConfig } = Object(tool);
    super({ metadata, extras, defaultConfig });
    this.name = tool.name;
    this.description = tool.description;
    this.schema = tool.schema;
    this.returnDirect = tool.returnDirect;
    this.#guarded = guarded;
  }

  /** `invoke`, `stream` and `batch` all end here. Going round the base class keeps a call from being traced twice. */
  override call(args: unknown, config?: ToolRunnableConfig): ReturnType<StructuredTool['call']> {
    return this._call(args, undefined, config);
  }

  protected async _call(args: unknown, _: unknown, config?: ToolRunnableConfig): Promise<unknown> {
    // A tool that takes one text is shown to the model as taking `{ input }`.
    const input = typeof args === 'string' ? { input: args } : args;
    const answer = await this.#guarded(this.name, input, config, config?.signal);
    if ('value' in answer) return answer.value;
    // LangGraph steers a graph by throwing, as `interrupt()` does.
    if (Object(answer.thrown).is_bubble_up) throw answer.thrown;
    const id = config?.toolCall?.id;
    const content = JSON.stringify(answer.result);
    const status = answer.result.ok ? 'success' : 'error';
    return id ? new ToolMessage({ name: this.name, tool_call_id: id, status, content }) : answer.result;
  }
}
