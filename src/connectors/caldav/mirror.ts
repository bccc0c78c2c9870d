import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../events/errors.ts';
import type { Collection, Members, Resource } from './collection.ts';

/** Each request fetches at most this many files, so that none takes long however large the calendar is. */
const BATCH = 250;

/**
 * A copy of a calendar's files, which `refresh` brings up to date by fetching those whose ETags have changed. Servers'
 * own time filters are not used: they miss occurrences, and one broken event can fail them.
 */
export function mirrorOf(collection: Collection, onChangeByOthers: () => void) {
  const files = new Map<string, Resource>();
  /** The members as they were last listed, and as our own writes have left them since. */
  let expected: Members | undefined;
  /** The change tag at which `files` was complete. */
  let completeAt: string | undefined;

  async function fetchBatch(names: string[]): Promise<void> {
    const fetched = new Map((await collection.getMany(names).catch(() => [])).map((each) => [each.name, each]));
    for (const name of names) {
      const resource = fetched.get(name) ?? (await fetchAlone(name));
      if (resource) files.set(name, resource);
      else files.delete(name);
    }
  }

  /** One file that the server cannot give must not hide the others. A server that has gone away fails the whole read. */
  const fetchAlone = (name: string): Promise<Resource | undefined> =>
    collection.get(name).catch(async (error) => {
      await collection.tag();
      return { name, data: '', problem: messageOf(error) };
    });

  return {
    resources: () => files.values(),

    async refresh(): Promise<void> {
      // The tag is read before the files, so that a change during the read is noticed the next time.
      const tag = await collection.tag();
      if (tag !== undefined && tag === completeAt) return;
      completeAt = undefined;
      const members = await collection.members();
      // Our own writes change the tag too. The ETags show whether someone else wrote.
      if (!isDeepStrictEqual(members, expected)) onChangeByOthers();
      expected = members;

      const isCurrent = (name: string) => !!members.get(name) && members.get(name) === files.get(name)?.etag;
      for (const name of files.keys()) if (!members.has(name)) files.delete(name);
      const changed = [...members.keys()].filter((name) => !isCurrent(name));
      for (let done = 0; done < changed.length; done += BATCH) await fetchBatch(changed.slice(done, done + BATCH));
      if (changed.every(isCurrent)) completeAt = tag;
    },

    noteWritten(name: string, etag: string | undefined): void {
      expected?.set(name, etag);
    },

    noteDeleted(name: string): void {
      expected?.delete(name);
    },
  };
}
