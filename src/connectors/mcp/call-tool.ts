import { type CallToolResult, type Tool as Listed, ProtocolError } from '@modelcontextprotocol/client';
import { sameJson } from '../../../events/json.ts';
import { ROOTS_FIELD } from '../../../events/roots.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import type { Caller } from './caller.ts';
import type { Link, RequestMeta } from './link.ts';
import { splitRoots } from './roots.ts';
import { type Hide, hiddenIn } from './secrets.ts';
import { ForgottenError, TurnedAwayError } from './transports.ts';
import type { Upstream } from './upstream.ts';

/** Every text of `result` must go through `hide` before it is stored. */
type UpstreamAnswer = { result: CallToolResult; hide: Hide };

/**
 * The server itself answered that a call failed. A timeout or a broken connection is not this error. No
 * configured value is left in it.
 */
export class UpstreamCallError extends Error {
  code?: number;
  result?: CallToolResult;
}

/** A write stays open this long after its caller was told "unknown", since a late result still settles it. */
const LATE_RESULT_MS = 600_000;
const MOST_LINKS_KEPT = 10_000;

/**
 * Sends a call, and only to a server that still offers the tool as it was when the guard checked the call. `write`
 * aborts when a write's time is up.
 */
export async function callTool(
  upstream: Upstream,
  tool: Listed,
  scope: Record<string, unknown>,
  write?: AbortSignal,
  caller: Caller = {},
): Promise<UpstreamAnswer> {
  const { name, settings } = upstream.entry;
  const { args, roots } = splitRoots(scope);
  const changed = () =>
    new NotAppliedError(`The server "${name}" has just stopped or changed, so nothing was sent. Call again`);
  const first = upstream.link;
  if (!first || (write && first.ended)) throw changed();
  write?.addEventListener('abort', () => upstream.suspectChange());
  const send = (link: Link, meta: RequestMeta) => {
    if (link.ended || ((write || link !== first) && !upstream.offers(tool))) throw changed();
    if (write?.aborted || caller.signal?.aborted) throw new NotAppliedError('The call ended before it was sent');
    const rootsMatter = roots !== undefined || link.roots?.kept !== undefined;
    if (write && rootsMatter && !sameJson(roots ?? null, link.roots?.fields?.[ROOTS_FIELD] ?? null))
      throw new NotAppliedError(
        "The client's roots have changed, so nothing was sent. Call again, to ask under the new ones",
      );
    const answer = link.client.callTool(
      { name: tool.name, arguments: write ? args : scope, ...meta },
      {
        signal: caller.signal,
        timeout: settings.timeoutSeconds * 1000 + (write ? LATE_RESULT_MS : 0),
        // Given a definition, the SDK never sends a call again. Our own client validates the output.
        toolDefinition: { ...tool, outputSchema: undefined },
      },
    );
    return caller.byRule && roots === undefined ? link.withinOwnFolders(answer) : answer;
  };
  // Every connection hides the same values.
  const { hide } = first;
  const result = await upstream.send(first, send, caller, write).catch((error) => {
    if (error instanceof NotAppliedError) throw error;
    if (error instanceof TurnedAwayError || error instanceof ForgottenError)
      throw new NotAppliedError(`The server "${name}" turned the call away with ${error.message}`);
    if (error instanceof ProtocolError)
      throw Object.assign(new UpstreamCallError(first.explain(error)), { code: error.code });
    if (caller.signal?.aborted) throw new Error('The client cancelled the call after it was sent');
    upstream.suspectChange();
    throw new Error(`The server "${name}" gave no usable answer: ${first.explain(error)}`);
  });
  for (const part of result.content) if (part.type === 'resource_link') keepLink(upstream.linked, part.uri);
  if (!result.isError) return { result, hide: hide.inResults };
  const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join(' ');
  throw Object.assign(new UpstreamCallError(first.explain(text)), { result: withoutSecrets(result, hide.inErrors) });
}

function keepLink(linked: Set<string>, uri: string): void {
  const [oldest = ''] = linked;
  if (linked.size >= MOST_LINKS_KEPT) linked.delete(oldest);
  linked.add(uri);
}

/** An error result. Its own field names are left alone, since a setting may happen to spell one. */
const withoutSecrets = ({ content, structuredContent }: CallToolResult, hide: Hide): CallToolResult => ({
  isError: true,
  content: content.map((part) =>
    part.type === 'text' ? { type: 'text', text: hide(part.text) } : hiddenIn(part, hide),
  ),
  ...(structuredContent !== undefined && { structuredContent: hiddenIn(structuredContent, hide) }),
});
