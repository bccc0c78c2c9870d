import { messageOf } from '../../../../events/errors.ts';
import { isRead, NotAppliedError, type Tool } from '../../../guard/tool.ts';
import { UpstreamCallError } from '../call-tool.ts';
import type { Hide } from '../secrets.ts';
import { dependenciesOf } from './dependencies.ts';
import { showsFile } from './names.ts';
import { PairedRead } from './paired-read.ts';
import type { PairedWith } from './pairings.ts';
import { type ReadReply, thingsIn, withoutTracesOfReading } from './reply.ts';

/** Gives a server's writes their previews and the reads that they depend on. Each of its reads must give a `ReadReply`. */
export function withPreviews(tools: Tool[], pairings: ReadonlyMap<string, PairedWith>, hide: Hide): Tool[] {
  const fileReads = new Set([...pairings.values()].flatMap(({ pairing }) => (showsFile(pairing) ? pairing.read : [])));
  const readAfresh = async (name: string, args: unknown): Promise<unknown> =>
    previewed
      .find((tool) => tool.name === name)
      ?.run(args, { idempotencyKey: '', signal: new AbortController().signal, repeated: true });

  const previewed = tools.map((tool): Tool => {
    if (isRead(tool)) {
      // The content of a file is compared exactly.
      const compared = fileReads.has(tool.name) ? (reply: ReadReply) => reply : withoutTracesOfReading;
      return {
        ...tool,
        run: async (...given) => compared((await tool.run(...given)) as ReadReply),
        lists: (reply, args) => thingsIn(reply as ReadReply, Object(args)),
      };
    }
    const pairedWith = pairings.get(tool.name);
    const paired = pairedWith && new PairedRead({ ...pairedWith, write: tool.name, readAfresh, hide });
    const dependsOn: Tool['dependsOn'] = (args, reads) => dependenciesOf(Object(args), reads, paired);
    if (!paired) return { ...tool, dependsOn };
    return {
      ...tool,
      dependsOn,
      preview: (args, context) => paired.preview(Object(args), context),
      async run(args, context) {
        try {
          return await tool.run(args, context);
        } catch (error) {
          const changedNothing =
            error instanceof UpstreamCallError && (await paired.showsNoEffect(Object(args), context.preview));
          throw changedNothing ? new NotAppliedError(messageOf(error)) : error;
        }
      },
    };
  });
  return previewed;
}
