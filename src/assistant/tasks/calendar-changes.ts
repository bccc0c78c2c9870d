import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { slotTaken } from '../parts/hazards.ts';
import type { Picker } from '../parts/picker.ts';

/**
 * The hazard for a variant's own change, if it is one in which someone books a time. `times` has a wall time and a
 * length for each such change, by its name.
 */
export function bookedMeanwhile(
  { change }: Details,
  picker: Picker,
  times: Record<string, [at: string, minutes: number]>,
): ScenarioPart[] {
  const time = change && times[change.name];
  return change && time ? [slotTaken(change.on, picker.errand(), ...time)] : [];
}
