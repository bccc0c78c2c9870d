import type { Event } from '../../events/event.ts';
import type { JsonObject } from '../../events/json.ts';
import type { ToolCall } from '../../events/model-events.ts';
import { parseArguments } from '../guard/arguments.ts';
import type { LateCalls } from '../guard/late-calls.ts';
import { keyOf, lateCallOf, type OnCallParts } from '../guard/on-call.ts';
import type { Result } from '../guard/refusal.ts';
import { storable } from '../guard/storable.ts';
import { fireHazards } from './hazards.ts';
import type { Simulation } from './simulation.ts';

/** Finishes a call whose wait had ended before this decision, as the proxy does. */
export async function finishLateCall(simulation: Simulation, late: LateCalls, approval: string): Promise<void> {
  if (!late.waitsFor(approval)) return;
  // Some hazards come between the grant and the write.
  await fireHazards(simulation);
  const result = await late.finish(approval);
  if (simulation.bug) throw simulation.bug;
  // A result is an object, and stays one as JSON.
  if (result) simulation.record({ type: 'tool.finished', data: { approval, result: storable(result) as JsonObject } });
}

/** An episode that is resumed or forked keeps the calls that it kept before, and the results that nobody has heard. */
export function restoreLateCalls(parts: OnCallParts, late: LateCalls, history: readonly Event[]): void {
  const { tools, ledger } = parts.calls;
  let unanswered: ToolCall[] = [];
  let seen = 0;
  for (const { type, data, seq } of history) {
    if (type === 'model.replied') [unanswered, seen] = [[...data.calls], seq];
    // `finishLateCall` stored a `Result`.
    if (type === 'tool.finished') late.noteResult(data.approval, data.result as Result);
    if (type !== 'tool.answered') continue;
    const call = unanswered.shift();
    const tool = call?.problem ? undefined : tools.get(call?.name ?? '');
    const parsed = tool && parseArguments(tool, call?.args);
    if (!tool || !parsed || 'problem' in parsed) continue;
    const wanted = { tool, parsed, seen, onCall: true } as const;
    const key = keyOf(ledger.state, wanted);
    void late.takeOver(key);
    if (data.result.runsIfGranted) late.keep(key, lateCallOf(parts, wanted, Object(data.result.approval).id));
  }
}
