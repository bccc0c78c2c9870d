import { randomUUID } from 'node:crypto';
import { MACHINES, type Machines } from '../../snapshots/conversation.ts';

/** A digest of the source of the machines, the fold and the checkpoint's format. A test gives the new value. */
const RULES = '54cf43e060b648b4';

const known = new WeakMap<Machines, string>([[MACHINES, RULES]]);

/** Substituted machines share checkpoints only with themselves, in this process. */
export function rulesOf(machines: Machines): string {
  const rules = known.get(machines) ?? randomUUID();
  known.set(machines, rules);
  return rules;
}
