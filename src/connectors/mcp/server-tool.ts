import type { Tool as Listed } from '@modelcontextprotocol/client';
import { messageOf } from '../../../events/errors.ts';
import { canonical } from '../../../events/json.ts';
import { NotAppliedError, StaleError, type Tool } from '../../guard/tool.ts';
import type { ServerEntry } from '../config.ts';
import { toolSettings } from '../config-schema.ts';
import { addressOf } from './account.ts';
import { callTool, UpstreamCallError } from './call-tool.ts';
import { currentCaller } from './caller.ts';
import { inputOf, targetOf } from './input.ts';
import { MissingError, meaningOfError } from './previews/error-replies.ts';
import { replyOf } from './previews/reply.ts';
import type { RootFields } from './roots.ts';
import { hiddenIn } from './secrets.ts';
import type { Upstream } from './upstream.ts';
import { keepWholeResult } from './whole-result.ts';

/** One of a server's tools, as a tool of the guard. */
export function serverTool(
  { name, file, server, settings }: ServerEntry,
  upstream: Upstream,
  listed: Listed,
  rootsNow: () => RootFields | undefined,
): Tool {
  const ownSettings = toolSettings.parse(Object.hasOwn(settings.tools, listed.name) ? settings.tools[listed.name] : {});
  const read = settings.reads.includes(listed.name);
  const account = upstream.account === undefined ? [] : [upstream.account];
  return {
    name: listed.name,
    input: inputOf(
      listed.inputSchema,
      ownSettings,
      `${file}, at interlock.${name}.tools.${listed.name}`,
      read ? undefined : rootsNow,
    ),
    // `input` has its fields sorted.
    fieldOrder: Object.keys(listed.inputSchema.properties ?? {}),
    [read ? 'reads' : 'writes']: (args: unknown) => targetOf(args, name, ownSettings),
    // Only its digest is stored. It holds both schemas in full, since the guard's own digest leaves some keywords out.
    destination: canonical([addressOf(server), listed.inputSchema, listed.outputSchema ?? null, ...account]),
    async run(args, context) {
      try {
        const { result, hide } = await callTool(
          upstream,
          listed,
          Object(args),
          read ? undefined : context.signal,
          context.repeated ? {} : { ...currentCaller(), byRule: context.byRule },
        );
        if (!context.repeated) keepWholeResult(result);
        if (read) return replyOf(result);
        // A write's result goes into the log, so secrets are hidden in it.
        return hiddenIn(result, hide);
      } catch (error) {
        if (!(error instanceof UpstreamCallError)) throw read ? new Error(messageOf(error)) : error;
        if (isListed(error, [...settings.stale, ...ownSettings.stale])) throw new StaleError(error.message);
        if (read && !context.repeated) keepWholeResult(error.result);
        if (read) throw errorOfRead(error, args);
        const changedNothing = isListed(error, [...settings.notApplied, ...ownSettings.notApplied]);
        throw changedNothing ? new NotAppliedError(error.message) : error;
      }
    },
  };
}

/** Whether the user's settings name this error, by its code or by some of its words. */
const isListed = ({ code, message }: UpstreamCallError, signs: (string | number)[]): boolean =>
  signs.some((sign) => (typeof sign === 'number' ? sign === code : message.toLowerCase().includes(sign.toLowerCase())));

/** From a read, a `NotAppliedError` means that the server itself answered, and so the answer can be compared. */
function errorOfRead(error: UpstreamCallError, args: unknown): Error {
  const meaning = meaningOfError(error.message, args);
  if (meaning === 'trouble') return error;
  if (meaning === 'other') return new NotAppliedError(error.message);
  // The client gets the server's own words. The guard compares these, which hold no time and no request's id.
  return new MissingError(error.result ? 'It does not exist' : error.message);
}
