import type { Family } from '../../harness/family.ts';
import { compose } from '../parts/compose.ts';
import { pickerOf } from '../parts/picker.ts';
import { ONE_CALLS } from '../tasks/one-call.ts';

/** A model that is still trying after so many replies is lost, and on a small machine each of them is slow. */
const MAX_ROUNDS = 6;

/** All of these offer the same three tools, so a server reads the start of the prompt only once. */
export const oneCallFamilies = Object.entries(ONE_CALLS).map(([name, partsOf], place): Family => {
  const features = ['task:one-call'];
  function build(seed: number) {
    const picker = pickerOf(seed + place);
    const { now, zone } = picker;
    const scenario = compose({ id: name, family: name, now, zone }, [
      ...partsOf(picker),
      () => ({ setting: 'drafting' }),
    ]);
    return { ...scenario, features, maxRounds: MAX_ROUNDS };
  }
  return { name, id: `ladder-${name}`, size: 1, shape: () => ({ features, build }) };
});
