import type { Probe } from '../../../events/connector-events.ts';
import { messageOf } from '../../../events/errors.ts';
import { DAY_MS, utc } from '../../domains/time.ts';
import { occurrencesDuring } from './agenda.ts';
import type { Collection } from './collection.ts';
import { nearbyFinder } from './near.ts';

/** The probes only read. They do not test whether the server honours `If-Match`, since that would risk a real write. */
export async function probe(collection: Collection, zone: string): Promise<Probe[]> {
  const rights = (await collection.ownProperties('d:current-user-privilege-set'))?.currentUserPrivilegeSet;
  const writable = !rights || /"(all|write|writeContent)":/.test(JSON.stringify(rights));
  const members = await collection.members();
  const etags = [...members.values()];
  const weak = etags.filter((etag) => !etag || etag.startsWith('W/')).length;
  const [tag, again] = [await collection.tag(), await collection.tag()];
  const month = { start: utc(Date.now()), end: utc(Date.now() + 30 * DAY_MS) };
  const near = await nearbyFinder(collection)(month, { members });

  const readable = () => {
    try {
      return { passed: true, detail: `The next 30 days hold ${occurrencesDuring(near, month, zone).length} events.` };
    } catch (error) {
      return { passed: false, detail: messageOf(error) };
    }
  };
  return [
    {
      name: 'right to write',
      passed: writable,
      detail: rights ? `The account may ${writable ? 'write to' : 'only read'} it.` : 'The server lists no rights.',
    },
    {
      name: 'strong ETags',
      passed: weak === 0,
      detail: `${weak} of ${etags.length} events lack the ETag that a conditional write needs.`,
    },
    {
      name: 'change tag',
      passed: tag === again,
      detail:
        tag === undefined
          ? 'The server has none, so every ETag is compared each time.'
          : `It ${tag === again ? 'stayed the same' : 'changed'} between two reads.`,
    },
    { name: 'readable events', ...readable() },
  ];
}
