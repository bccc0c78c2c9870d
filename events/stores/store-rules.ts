import { InputError, StoreError } from '../errors.ts';
import { FORMAT, type Row, type Stamp } from './store.ts';

/** Whether an inserted row extends a stream at `version`. `storedHash` is asked only about a position that is taken. */
export function isNewRow(row: Row, version: number, storedHash: () => string | undefined): boolean {
  if (row.seq === version + 1) return true;
  const place = `${row.stream}, event ${row.seq}`;
  if (row.seq > version) {
    throw new InputError(
      `${place} leaves a gap: event ${version + 1} is missing. Nothing was added. Import a complete export.`,
    );
  }
  if (storedHash() === row.hash) return false;
  throw new InputError(`${place} differs from the one in the store. Nothing was added. Import into another store.`);
}

export function checkFormat(name: string, format: number): void {
  if (format <= FORMAT) return;
  throw new StoreError(
    `The store ${name} has format ${format}, and this Interlock reads format ${FORMAT}. Upgrade Interlock to open it.`,
  );
}

export const closedError = (name: string): StoreError =>
  new StoreError(`The store ${name} is closed. Open it again, or close it only after its last use.`);

/** The store is no longer the one that was opened. `what` says what happened to it. */
export const lostError = (what: string): StoreError =>
  new StoreError(
    `The store ${what} while it was in use, so this process starts no more writes. Put the right store in place, look through "interlock approvals list" for grants that were used or revoked, and restart this process.`,
  );

export const missingError = (name: string): InputError =>
  new InputError(`There is no store at ${name}. Check the location, or record a run there first.`);

/** Whether the changes since position `base` bring the `stored` checkpoint up to `next`. */
export const canExtend = (stored: Stamp | undefined, next: Stamp, base: number): boolean =>
  stored?.rules === next.rules && base <= stored.seq && stored.seq <= next.seq;
