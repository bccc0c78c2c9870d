import { clipList, LIST_LIMIT } from '../../domains/bounds.ts';
import { mailRead } from '../../domains/mail.ts';
import { fullMailSearch, mailFolders } from '../../domains/mail-full.ts';
import { readResult, searchResult } from '../../domains/mail-results.ts';
import { type Dependency, defineTool, type RecentRead, type Tool } from '../../guard/tool.ts';
import type { Account } from './account.ts';
import { folderNamed } from './folders.ts';
import type { Imap, Session } from './imap.ts';
import { messageWith } from './messages.ts';
import { attachmentOf, partsOf } from './parts.ts';
import { search } from './search.ts';
import { textsOf } from './text.ts';
import { threadOf } from './thread.ts';

const threadName = (id: string): string => `thread of ${id}`;

/** A reply relies on the read of the message that it answers, and only on which message that showed as the newest. */
export function readOfThread(id: string, reads: readonly RecentRead[]): Dependency[] {
  const about = threadName(id);
  return reads.filter((read) => read.listed(about)).map((read) => ({ ...read, about }));
}

export function readTools(imap: Imap, { zone, address: own }: Account): Tool[] {
  async function read(session: Session, id: string) {
    const message = await messageWith(session, id);
    const text = (await textsOf(session, [message])).get(message);
    const thread = (await threadOf(session, message)).map(({ listed }) => listed);
    const { attached } = partsOf(message.structure);
    return {
      ...readResult(message.listed, text?.body ?? '', thread, zone),
      ...(message.replyTo.length > 0 && { replyTo: clipList(message.replyTo) }),
      ...(attached.length > 0 && { attachments: attached.slice(0, LIST_LIMIT).map(attachmentOf) }),
      ...(attached.length > LIST_LIMIT && { moreAttachments: attached.length - LIST_LIMIT }),
      ...(!text?.isWhole && { note: 'Not all of the text could be read.' }),
    };
  }

  /** The user's own replies do not count. */
  function newestReceived(result: unknown) {
    // `read` gave this value.
    const shown = result as Awaited<ReturnType<typeof read>>;
    const isOwn = (from: string) => from === own || from.endsWith(`<${own}>`);
    const newest = (shown.thread ?? [shown]).findLast(({ from }) => !isOwn(from));
    return newest ? [newest.from, newest.date] : [];
  }

  return [
    defineTool({
      ...fullMailSearch,
      run: ({ query, folder, skip = 0 }, { signal }) =>
        imap(signal, async (session) => {
          const named = folder ? folderNamed(session.folders, folder) : undefined;
          const { failed, ...found } = await search(session, { query, named, skip, own });
          return {
            ...searchResult(found, { named: named?.name, canSkip: true, zone }),
            ...(failed.length > 0 && { couldNotSearch: clipList(failed.map(({ name }) => name)) }),
          };
        }),
    }),
    defineTool({
      ...mailRead,
      run: ({ id }, { signal }) => imap(signal, (session) => read(session, id)),
      lists: (result, { id }) => [[threadName(id), newestReceived(result)]],
    }),
    defineTool({
      ...mailFolders,
      run: (_, { signal }) => imap(signal, async ({ folders }) => ({ folders: folders.map(({ name }) => name) })),
    }),
  ];
}
