import { randomUUID } from 'node:crypto';
import { canonical } from '../../../events/json.ts';
import type { Preview } from '../../guard/tool.ts';
import type { Collection } from './collection.ts';
import type { Write } from './situation.ts';

/**
 * A write whose reply was lost, and which is not on the server, may have landed and been undone by someone. Sending it
 * again would overrule them. Unless the server's list of changes shows that it never arrived, the write gets a new
 * preview. That makes its approval outdated, so a person decides.
 */
export function retriesOn(collection: Collection) {
  /** The collection's sync token from just before each attempt that has not been accounted for. */
  const sent = new Map<string, string | undefined>();
  /** Each doubt has an id of its own, so that an approval which was given after one doubt does not cover the next. */
  const doubts = new Map<string, string>();

  async function neverArrived(name: string, syncToken?: string): Promise<boolean> {
    const changed = syncToken && (await collection.changedSince(syncToken).catch(() => undefined));
    return Array.isArray(changed) && !changed.includes(name);
  }

  return {
    noteSending(write: Write, syncToken: string | undefined): void {
      sent.set(canonical(write), syncToken);
    },

    noteLanded(write: Write): void {
      sent.delete(canonical(write));
      doubts.delete(canonical(write));
    },

    /** `name` is the write's resource. An attempt that another process made has no sync token here. */
    async noteNotFound(write: Write, name: string): Promise<void> {
      const call = canonical(write);
      const alreadyDoubted = doubts.has(call) && !sent.has(call);
      if (alreadyDoubted || (await neverArrived(name, sent.get(call)))) return;
      sent.delete(call);
      doubts.set(call, randomUUID());
    },

    withDoubt(write: Write, preview: Preview): Preview {
      const doubt = doubts.get(canonical(write));
      if (!doubt) return preview;
      const title = `${preview.title} again. An earlier attempt may have landed, and someone may have undone it`;
      return { ...preview, title, version: `${preview.version ?? ''} ${doubt}` };
    },
  };
}
