import type { AnyMachineSnapshot, AnyStateMachine, SnapshotFrom } from 'xstate';
import type { Answers } from '../../events/upkeep-events.ts';
import type { Approval } from './approval.ts';
import type { Binding } from './binding.ts';
import type { Write } from './write.ts';

export type Table<Value> = { get(key: string): Value | undefined; set(key: string, value: Value): unknown };

/** The instances of one machine in one conversation, by key. */
export type Instances = {
  all: Table<AnyMachineSnapshot>;
  /** The keys of the instances that are not settled (see a rule's `isSettled`), oldest first. */
  unsettled: Set<string>;
  /** The state of an instance to which nothing has happened yet. A machine that needs input has none. */
  blank?: AnyMachineSnapshot;
};

/** What the guard knows about one conversation. A rule may read it, and never changes it. */
export type Known = {
  /** The instances of every rule, by the id of the rule's machine. */
  instances: ReadonlyMap<string, Instances>;
  /** Typed shortcuts to two tables in `instances`: approvals by id, and writes by subject. */
  approvals: Table<Approval>;
  writes: Table<Write>;
  /** The subjects of the writes that are running or whose outcome is unknown. */
  unsettled: ReadonlySet<string>;
  /** Those of them that are running, as a first attempt or as a retry. */
  running: ReadonlySet<string>;
  /** The id of each subject's newest approval. */
  latest: Table<string>;
  /** The subject of each write, by the write's id. */
  subjects: Table<string>;
  /** For each recipient of a successful write that a person granted: the id of the newest such write. */
  contacts: Table<string>;
  /** By subject: whether users' rules are barred from granting it. Read it with `wasDeclined`. */
  declined: Table<boolean>;
  /** It changes whenever a user's rule might say something else of the same write at the same time. */
  revision: number;
  /** Set while an erased event is folded: what the conditions of users' rules gave for its call. */
  answers?: Answers;
  /** The approvals that are pending or granted. Each list is in the order of the requests. */
  live: {
    readonly pendingCount: number;
    all(): Approval[];
    of(subject: string): Approval[];
    granted(): Approval[];
    /** The last `count` that a person has granted for one tool, whatever their scope. */
    newestGrants(tool: Omit<Binding, 'scope'>, count: number): Approval[];
    overdue(hasLapsed: (approval: Approval) => boolean): Approval[];
  };
};

export function instancesOf(known: Known, machine: AnyStateMachine): Instances {
  const instances = known.instances.get(machine.id);
  if (!instances) throw new Error(`The machine "${machine.id}" is not in the list of rules.`);
  return instances;
}

/** The state of one instance, if there is one. Only a machine that needs input can have none. */
export function findInstance(known: Known, machine: AnyStateMachine, key: string): AnyMachineSnapshot | undefined {
  const { all, blank } = instancesOf(known, machine);
  return all.get(key) ?? blank;
}

/**
 * `findInstance` for a machine that needs no input, and so always has an instance. The cast is safe, because the table
 * under a machine's id holds only that machine's snapshots.
 */
export const instanceOf = <M extends AnyStateMachine>(known: Known, machine: M, key: string): SnapshotFrom<M> =>
  findInstance(known, machine, key) as SnapshotFrom<M>;
