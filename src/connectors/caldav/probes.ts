import type { Probe } from '../../../events/connector-events.ts';
import { DAY_MS, utc } from '../../domains/time.ts';
import type { Connection } from './connection.ts';

/** The probes only read. They do not test whether the server honours `If-Match`, since that would risk a real write. */
export async function probe({ collection, watch }: Connection): Promise<Probe[]> {
  const rights = (await collection.ownProperties('d:current-user-privilege-set')).currentUserPrivilegeSet;
  const writable = !rights || /"(all|write|writeContent)":/.test(JSON.stringify(rights));
  const members = await collection.members();
  const etags = [...members.values()];
  const weak = etags.filter((etag) => !etag || etag.startsWith('W/')).length;
  const [tag, again] = [await collection.tag(), await collection.tag()];
  const month = { start: utc(Date.now()), end: utc(Date.now() + 30 * DAY_MS) };
  const { events, unreadable } = await watch.agendaDuring(month);
  const broken = unreadable.map(({ id, problem }) => ` ${id} cannot be read: ${problem}.`).join('');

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
    {
      name: 'readable events',
      // A broken event is shown as such, and stops nothing. If none can be read, the fault is likely the server's.
      passed: unreadable.length < 2 || unreadable.length < members.size,
      detail: `The next 30 days hold ${events.length} events.${broken}`,
    },
  ];
}
