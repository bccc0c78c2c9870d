import { decideReplacement, decideReturn } from '../../guard/decide-amendment.ts';
import { decideByPerson } from '../../guard/decide-person.ts';
import type { Bounds } from './bounds.ts';
import { findingOf } from './change-steps.ts';
import { argsOf, type SearchStep, type Situation, subjectOfWrite, TICK_MS } from './situation.ts';

/** The person changes the first write's scope to the second's, and the guard takes that up or hands it back. */
export function amendmentSteps(bounds: Bounds): SearchStep[] {
  const [asked, changed] = bounds.writes;
  if (!bounds.amendments || !asked || !changed) return [];
  const scope = argsOf(changed);
  const idOf = ({ state }: Situation) => state.latest.get(subjectOfWrite(asked)) ?? '';
  return [
    {
      words: `the person changes ${asked.tool} ${asked.item} to ${changed.item}`,
      decide: (now) => decideByPerson(now.state, { verb: 'amend', id: idOf(now), by: 'the person', scope }, now.at),
    },
    {
      words: 'the changed scope is checked',
      decide(now) {
        const found = findingOf(bounds, now);
        const request = { tool: asked.tool, schema: now.schema, scope, ttlMs: bounds.ttlTicks * TICK_MS, found };
        return decideReplacement(now.state, { ...request, seen: found && now.state.seq, amends: idOf(now) }, now.at);
      },
    },
    {
      words: 'the changed scope does not fit',
      decide: (now) => decideReturn(now.state, { id: idOf(now), code: 'invalid_scope', message: 'a fault' }, now.at),
    },
  ];
}
