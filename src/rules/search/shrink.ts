import type { Json } from '../../../events/json.ts';
import { shorterLists } from '../../fuzz/shorter-lists.ts';
import { accepted, clutterOf, type SampleCall, type UncheckedCall } from './call.ts';
import { type SearchSetup, type SearchStep, Trial } from './trial.ts';

/** A way past a high limit is long whatever is done, so shrinking stops after this many steps. */
const MAX_PLAYED = 800;

/** The trial of the fewest and plainest steps that were found to break the `never` too. */
export async function shrink(setup: SearchSetup, found: SearchStep[]): Promise<Trial> {
  const end = setup.played + MAX_PLAYED;
  let best = await Trial.after(setup, found);
  for (let improved = true; improved; ) {
    improved = false;
    for (const steps of candidatesFor(best.steps)) {
      if (setup.played > end) return best;
      const trial = await Trial.after(setup, steps);
      if (!trial.broken) continue;
      [best, improved] = [trial, true];
      break;
    }
  }
  return best;
}

function* candidatesFor(steps: SearchStep[]): Generator<SearchStep[]> {
  yield* shorterLists(steps);
  for (const [at, step] of steps.entries()) {
    if (step.do === 'wait') continue;
    for (const draft of plainerDrafts(step.call)) {
      const call = accepted(draft);
      if (call && isPlainer(call, step.call)) yield steps.with(at, { ...step, call });
    }
  }
}

const isPlainer = (call: SampleCall, than: SampleCall): boolean =>
  clutterOf(call) === clutterOf(than) ? call.scope < than.scope : clutterOf(call) < clutterOf(than);

function* plainerDrafts(call: SampleCall): Generator<UncheckedCall> {
  for (const args of plainerValues(call.args)) yield { ...call, args };
  for (const before of call.before ? [null, ...plainerValues(call.before)] : []) yield { ...call, before };
}

/** Copies with one field or item left out, or with one text cut. */
function* plainerValues(value: Json): Generator<Json> {
  if (typeof value === 'string')
    yield* ['x', value.replace(/^[^@]*@/, 'ann@'), value.replace(/\d+/, ''), ...value.split(', ')];
  if (typeof value !== 'object' || value === null) return;
  const entries = Object.entries(value);
  const rebuilt = (some: typeof entries) =>
    Array.isArray(value) ? some.map(([, item]) => item) : Object.fromEntries(some);
  for (const fewer of shorterLists(entries)) yield rebuilt(fewer);
  for (const [at, [key, item]] of entries.entries())
    for (const plainer of plainerValues(item)) yield rebuilt(entries.with(at, [key, plainer]));
}
