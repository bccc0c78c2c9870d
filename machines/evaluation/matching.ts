import type { Stage } from '../../events/scenario.ts';

/**
 * A write, with the names of the stages that it fits. A `spare` write needs no stage of its own: it fits a repeatable
 * stage, or is a harmless draft.
 */
export type Candidate = { fitting: readonly string[]; spare: boolean };

/** The write that each finished write stage holds, by the stage's name. */
export type Matching = ReadonlyMap<string, Candidate>;

/** `finishes` is the one stage that holds a write now and held none before. */
export type Placement = { matching: Matching; finishes?: string };

/**
 * Finds room for one more write, and moves earlier writes to other stages that they fit if that makes room. So the
 * order of the writes cannot change whether they all fit. This is one step of bipartite matching.
 */
export function place(stages: readonly Stage[], matching: Matching, write: Candidate): Placement | undefined {
  // For each stage that can be reached, the stage whose write would move into it. The new write comes from none.
  const cameFrom = new Map<string, string | undefined>(write.fitting.map((name) => [name, undefined]));
  for (const name of cameFrom.keys()) {
    for (const other of matching.get(name)?.fitting ?? []) if (!cameFrom.has(other)) cameFrom.set(other, name);
  }
  const rank = ({ name, optional }: Stage) => (optional ? 0 : 2) + Number(stages.some(({ after }) => after === name));
  const [empty] = stages
    .filter(({ name }) => cameFrom.has(name) && !matching.has(name))
    .sort((a, b) => rank(b) - rank(a));
  if (!empty && write.spare) return { matching };

  let target = empty?.name ?? [...cameFrom.keys()].find((name) => matching.get(name)?.spare);
  if (target === undefined) return undefined;
  const moved = new Map(matching);
  while (target !== undefined) {
    const source = cameFrom.get(target);
    moved.set(target, matching.get(source ?? '') ?? write);
    target = source;
  }
  return { matching: moved, finishes: empty?.name };
}
