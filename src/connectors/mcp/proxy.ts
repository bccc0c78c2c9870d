import { AsyncResource } from 'node:async_hooks';
import {
  type CallToolResult,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { messageOf, StoreError } from '../../../events/errors.ts';
import type { Store } from '../../../events/stores/store.ts';
import { clip, sentence } from '../../../events/text.ts';
import { LazyAbort, runToCompletion, withTimeout } from '../../guard/attempt.ts';
import { pinOf } from '../../guard/gate.ts';
import type { CallOptions } from '../../guard/on-call.ts';
import { type Result, refusal } from '../../guard/refusal.ts';
import { OutcomeNotStoredError } from '../../guard/run-write.ts';
import { isRead, type Tool } from '../../guard/tool.ts';
import type { ConnectorEntry } from '../config.ts';
import type { FormatCommand } from './advice.ts';
import { GuardedConnector, type OpenedConnector } from './guarded-connector.ts';
import { byOfferedName } from './offered-names.ts';
import { EXECUTE, type ProxyRefusal, withAdvice } from './refusals.ts';
import type { ClientRoots } from './roots.ts';
import { keepingWholeResult, wholeResultOf } from './whole-result.ts';

const EXECUTE_TOOL: ListedTool = {
  name: EXECUTE,
  description: 'Runs a write that the user has approved, once, with exactly the approved arguments. It cannot approve.',
  inputSchema: {
    type: 'object',
    properties: { id: { type: 'string', description: "The approval's id" } },
    required: ['id'],
    additionalProperties: false,
  },
};

/** With `id`, it is a call of `interlock_execute`. Once `signal` has aborted, no write starts. */
type ProxyCall = { name: string; args: unknown; id?: string; signal: AbortSignal; onWait?: OnWait };

export type OnWait = CallOptions['onWait'];

/** `leaving` aborts when the client has gone. `track` is given each granted write, which may outlast its call. */
type Lifetime = { leaving: AbortSignal; track(running: Promise<unknown>): void };

type ClientSide = { onListChanged(list: 'tools' | 'prompts' | 'resources'): void; roots: ClientRoots };

type ToolRoute = { guarded: GuardedConnector; listed: ListedTool };

const asText = (value: unknown): CallToolResult => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
export const refuse = (refused: ProxyRefusal): CallToolResult => ({
  isError: true,
  ...asText({ ok: false, ...refused }),
});

/** Offers the tools of all configured connectors as one list, and sends each call through its connector's guard. */
export function openProxy(
  entries: ConnectorEntry[],
  store: Store,
  formatCommand: FormatCommand,
  { onListChanged, roots }: ClientSide,
  { leaving, track }: Lifetime,
) {
  const onStderr = (text: string) => void process.stderr.write(text);
  let routes = new Map<string, ToolRoute>();
  const problems = new Map<GuardedConnector, string>();
  const all = entries.map((entry) => {
    let seen: OpenedConnector | undefined;
    const guarded: GuardedConnector = new GuardedConnector(
      entry,
      store,
      {
        onStderr,
        onListChanged,
        roots,
        onChanged() {
          // This is called twice: when the server says that its tools changed, and again once we have listed them. The
          // first call only starts the listing.
          if (guarded.last === seen) return void setImmediate(tryOpen, guarded);
          seen = guarded.last;
          routes = routesOf(all);
          onListChanged('tools');
        },
      },
      leaving,
    );
    return guarded;
  });

  async function tryOpen(guarded: GuardedConnector, relist = true): Promise<OpenedConnector | undefined> {
    try {
      const opened = await guarded.open(relist);
      problems.delete(guarded);
      return opened;
    } catch (error) {
      if (problems.get(guarded) !== messageOf(error)) onStderr(`interlock: ${messageOf(error)}\n`);
      problems.set(guarded, messageOf(error));
      return undefined;
    }
  }
  const openAll = (some = all) => Promise.all(some.map((guarded) => tryOpen(guarded)));

  async function callGuarded(
    guarded: GuardedConnector,
    { name, args, id, signal, onWait }: ProxyCall,
  ): Promise<CallToolResult> {
    const find = (opened?: OpenedConnector) => opened?.connector.tools.find((tool) => tool.name === name);
    const known = find(guarded.last);
    const opened = await tryOpen(guarded, !known || !isRead(known));
    if (!opened)
      return refuse({ ...unreachable(guarded), command: formatCommand('connector', 'status', guarded.name) });
    const tool = find(opened);
    if (!tool)
      return refuse({ code: 'unknown_tool', message: `${guarded.name} no longer has ${name}. Tell the user.` });

    await guarded.upstream?.link?.roots?.applied();
    const { guard, toolbox } = opened;
    // It is bound, so that a late write never gets the progress or the cancellation of another call.
    const onGranted: CallOptions['onGranted'] = AsyncResource.bind((run: () => Promise<Result>) => {
      const running = runIfUnchanged(guarded, tool, run);
      track(running);
      return running;
    });
    const result = await keepingWholeResult(() =>
      id ? guard.agent.execute(id, { signal }) : toolbox.call(name, args, { signal, onGranted, onWait }),
    );
    const whole = wholeResultOf(result);
    const amended = 'amended' in result ? result.amended : undefined;
    if (whole && result.ok && amended) return { ...whole, content: [...whole.content, ...asText({ amended }).content] };
    if (whole && (result.ok || isRead(tool))) return whole;
    if (result.ok) return asText(result);
    if (isRead(tool)) return refuse({ code: result.code, message: result.message });
    return refuse(await withAdvice(result, { guarded, opened, tool, args: amended?.scope ?? args, formatCommand }));
  }

  const unreachable = (guarded: GuardedConnector) =>
    refusal('tool_failed', `Nothing was sent now. ${problems.get(guarded)} Call again later, or tell the user.`);

  /** The server may have changed its tools while the call waited, and a grant holds only for the tool as it was. */
  async function runIfUnchanged(guarded: GuardedConnector, tool: Tool, run: () => Promise<Result>): Promise<Result> {
    const opened = await tryOpen(guarded);
    if (!opened) return unreachable(guarded);
    const now = opened.connector.tools.find(({ name }) => name === tool.name);
    if (now && pinOf(now).schema === pinOf(tool).schema) return keepingWholeResult(run);
    return refusal(
      'tool_failed',
      `${tool.name} changed while the call waited, so nothing was sent. List the tools again.`,
    );
  }

  async function execute({ id, ...others }: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    if (typeof id !== 'string' || Object.keys(others).length > 0)
      return refuse({ code: 'invalid_arguments', message: `${EXECUTE} takes just "id". Correct it and try again.` });
    for (const guarded of all) {
      const approval = await guarded.approval(id);
      if (approval) return callInTime(guarded, { name: approval.tool, args: JSON.parse(approval.scope), id, signal });
    }
    const message = `There is no approval "${clip(id, 100)}". Call the tool itself, which opens one.`;
    return refuse({ code: 'unknown_approval', message, command: formatCommand('approvals', 'list') });
  }

  /** The client gets an answer in time, even from a store or a connector that hangs. */
  async function callInTime(guarded: GuardedConnector, call: ProxyCall): Promise<CallToolResult> {
    const { startSeconds, timeoutSeconds, waitSeconds } = guarded.settings;
    const isWrite = !guarded.last?.connector.tools.some((tool) => tool.name === call.name && isRead(tool));
    const timeUp = new LazyAbort();
    const signal = AbortSignal.any([call.signal, timeUp.controller.signal]);
    const running = runToCompletion(() => callGuarded(guarded, { ...call, signal }));
    const end = await withTimeout(
      (startSeconds + (isWrite ? waitSeconds : 0) + timeoutSeconds + 2) * 1000,
      running,
      timeUp,
    );
    // `callGuarded` gave this value.
    if (end && 'value' in end) return end.value as CallToolResult;
    if (end && end.error instanceof StoreError && !(end.error instanceof OutcomeNotStoredError))
      return refuse({
        code: 'tool_failed',
        message: `Nothing was sent now. ${sentence(end.error.message)} Tell the user.`,
      });
    const cause = end ? sentence(messageOf(end.error)) : 'No answer came in time.';
    const message = `${cause} If ${call.name} is a write, it may have landed. Do not reword it. Make the same call later to check.`;
    return refuse({ code: 'outcome_unknown', message, command: formatCommand('approvals', 'list') });
  }

  openAll();
  return {
    async list(): Promise<ListedTool[]> {
      await openAll();
      // `execution` is removed, because the proxy does not support MCP tasks even if the server does.
      return [...[...routes].map(([name, { listed }]) => ({ ...listed, name, execution: undefined })), EXECUTE_TOOL];
    },
    async call(
      name: string,
      args: Record<string, unknown>,
      signal: AbortSignal,
      onWait?: OnWait,
    ): Promise<CallToolResult> {
      if (name === EXECUTE) return execute(args, signal);
      if (!routes.has(name)) await untilRouted(name);
      const route = routes.get(name);
      if (route) return callInTime(route.guarded, { name: route.listed.name, args, signal, onWait });
      const message = [`There is no tool "${clip(name, 100)}". List the tools again.`, ...problems.values()].join(' ');
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    },
    connectors: { all, tryOpen },
    outputSchemaOf: (name: string) => routes.get(name)?.listed.outputSchema,
    close: () => Promise.all(all.map((guarded) => guarded.close())),
  };

  /**
   * Waits until some server offers this tool, because a client may call a tool before it lists them. It does not wait
   * for the other servers.
   */
  function untilRouted(name: string): Promise<unknown> {
    const finds = (guarded: GuardedConnector) => tryOpen(guarded).then(() => routes.has(name) || Promise.reject());
    return Promise.any(all.map(finds)).catch(() => {});
  }
}

function routesOf(all: GuardedConnector[]): Map<string, ToolRoute> {
  const offered = all.flatMap((guarded) => (guarded.last?.listed ?? []).map((listed) => ({ guarded, listed })));
  return byOfferedName(offered, [EXECUTE]);
}
