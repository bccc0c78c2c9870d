import type { Observation } from '../../../../events/fuzz-events.ts';
import type { History } from './history.ts';
import { subjectText } from './subject.ts';

/** Says so if the guard recorded another scope than the one that the fuzzer meant. */
export function misreadInput(history: History, meant: Extract<Observation, { kind: 'meant' }>): string | undefined {
  const data = history.inputSince(meant.since)?.data;
  // These two refusals come after the input was understood, from the check of the service.
  if (!data || ('code' in data && !('call' in data) && ['tool_failed', 'stale_read'].includes(data.code))) return;
  let taken = 'invalid';
  if ('call' in data) taken = subjectText(data.call.tool, data.call.args);
  else if ('scope' in data) taken = subjectText(data.tool, data.scope);
  else if (data.request) taken = subjectText(data.tool, data.request.scope);
  const subject = subjectText(meant.tool, meant.scope);
  if (taken !== subject) return `${subject} was taken for ${taken}`;
}
