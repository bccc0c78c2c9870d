import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// A record of this size never crosses a page, so a kill cannot tear it.
const RECORD_BYTES = 256;

/** An append-only file outside the store, which the processes of a trial share. */
function journal(path) {
  return {
    add: (record) => appendFileSync(path, `${JSON.stringify(record).padEnd(RECORD_BYTES - 1)}\n`),
    all: () => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []).map((l) => JSON.parse(l)),
  };
}

export const journalsOf = ({ folder, conversation }) => ({
  /** Every request that reached the service. */
  requests: journal(join(folder, `${conversation}.requests`)),
  /** Every event that the store acknowledged. */
  acknowledged: journal(join(folder, `${conversation}.acknowledged`)),
  /** How each job ended, as its agent was told. */
  answers: journal(join(folder, `${conversation}.answers`)),
  /** Every boundary that a process passed. */
  points: journal(join(folder, `${conversation}.points`)),
});
