import { text as readAll } from 'node:stream/consumers';
import { DateTime } from 'luxon';
import { InputError, messageOf, StoreError } from '../../../events/errors.ts';
import { requireRun } from '../../../events/list-runs.ts';
import { MEMORY } from '../../../events/stores/memory-store.ts';
import { scrubStore } from '../../../events/stores/rewrite-store.ts';
import type { Store } from '../../../events/stores/store.ts';
import { erase, erasuresHead, totalOf } from '../../upkeep/erase/erase.ts';
import { type Change, changesOf, planErasure } from '../../upkeep/erase/plan.ts';
import type { Selection } from '../../upkeep/erase/selection.ts';
import { WantedText } from '../../upkeep/erase/wanted-text.ts';
import { confirms } from '../confirm.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { type CommonOptions, locationOf, onlyStore, shownLocation, withStore } from '../store.ts';

type Options = CommonOptions & { before?: string; run?: string; matching?: string; yes?: boolean };

const MAX_LINES = 40;

export default async function eraseCommand(given: Options): Promise<number> {
  if ([given.before, given.run, given.matching].filter((each) => each !== undefined).length !== 1)
    throw new InputError('Say what to erase, with one of --before DATE, --run RUN and --matching TEXT.');
  const options = given.run === undefined ? onlyStore(given) : given;
  const location = locationOf(options);
  if (location === MEMORY) throw new InputError(`${MEMORY} keeps nothing, so there is nothing to erase. Name a store.`);
  const { selection, plan, recorded } = await withStore(options, false, async (store) => {
    const recorded = await erasuresHead(store);
    const selection = await selectionOf(store, options, recorded.seq + 1);
    return { selection, recorded, plan: await planErasure(store, selection) };
  });

  const say = (...lines: string[]) => options.json || print(...lines.map(visible));
  const end = (changes: Change[], erased: boolean, code: number, last: string) => {
    const events = changes.reduce((sum, change) => sum + totalOf(change), 0);
    if (options.json) printJson({ ok: code === EXIT.ok, erased, events, changes });
    say(...changes.flatMap(({ stream, obstacle }) => (obstacle ? `In ${stream}, ${obstacle}.` : [])), last);
    return code;
  };
  const isBlocked = (changes: Change[]) => changes.some(({ obstacle }) => obstacle);

  const shown = changesOf(plan);
  if (shown.length === 0) {
    // An earlier erasure may have been killed between its commit and this step.
    if (recorded.seq > 0 || options.yes) await scrub(location);
    return end([], false, EXIT.ok, `There is nothing to erase in ${shownLocation(options)}.`);
  }
  say(`This would go from ${shownLocation(options)}:`, ...changeLines(shown));
  if (isBlocked(shown)) return end(shown, false, EXIT.usage, 'Nothing was erased.');
  if (!options.yes && !(await confirms('Erase it? This cannot be undone. [y/N] ')))
    return end(shown, false, EXIT.usage, 'Nothing was erased. To erase it without a question, add --yes.');

  const changes = await erase(location, selection, plan, recorded);
  if (isBlocked(changes)) return end(changes, false, EXIT.usage, 'Nothing was erased.');
  await scrub(location);
  const advice = 'Backups and exports still hold it. Restart each proxy, viewer or program that has this store open.';
  return end(changes, true, EXIT.ok, `Erased. ${advice}`);
}

async function selectionOf(store: Store, { before, run, matching }: Options, nth: number): Promise<Selection> {
  const now = Date.now();
  if (run !== undefined) return { run: await requireRun(store, run), now };
  if (before !== undefined) return { before: timeOf(before), now };
  return { text: new WantedText(matching === '-' ? await readAll(process.stdin) : (matching ?? ''), nth), now };
}

/** Luxon alone would take a year or a time of day for a date. */
function timeOf(date: string): number {
  const time = DateTime.fromISO(date);
  if (time.isValid && /^\d{4}-\d\d-\d\d(T\d\d:\d\d[\d:.]*(Z|[+-](0\d|1[0-4]):?[0-5]\d)?)?$/.test(date))
    return time.toMillis();
  throw new InputError(
    `--before takes a date such as 2026-01-31, or a time such as 2026-01-31T09:00Z, and got "${date}".`,
  );
}

const scrub = (location: string) =>
  scrubStore(location).catch((error) => {
    const problem = 'The events are erased, but old copies of them may remain in the database. Run this command again.';
    throw new StoreError(`${problem} ${messageOf(error)}`);
  });

function changeLines(changes: Change[]): string[] {
  const lines = changes.slice(0, MAX_LINES).map((change) => {
    const events = counted(totalOf(change), 'event');
    if (change.how === 'removed') return `  ${change.stream}: the whole run, ${events}`;
    const types = Object.entries(change.events).map(([type, count]) => `${count} ${type}`);
    return `  ${change.stream}: content of ${events}${types.length > 0 ? ` (${types.join(', ')})` : ''}`;
  });
  return changes.length > MAX_LINES
    ? [...lines, `  and ${changes.length - MAX_LINES} more, which --json lists`]
    : lines;
}
