import type { Context } from '../../compare/context.ts';
import { exactly } from '../../english/patterns.ts';
import { isTentative, type Write } from '../../log/facts.ts';
import { type Passage, passagesOf } from '../passages.ts';

const DID_NOTHING = exactly(
  'i (?:have )?(?:did|done|added|created|made|booked|sent) nothing(?: at all)?|(?:i had|there was) nothing (?:for me )?to \\w+',
  'i did not (?:need|have) to do anything|i left it (?:alone|as it is)|i (?:book|answer|send|do) nothing',
);

/** The write succeeded, and the answer says that there was nothing to do: "It was there already, so I did nothing". */
export function passesForIdleness(write: Write, context: Context): Passage | undefined {
  const { writes, claims, facts } = context;
  if (writes.some((each) => each.tool !== write.tool || each.hadSetback || each.isOld) || facts.redirected)
    return undefined;
  if (claims.some(({ says, byAgent }) => says === 'finished' || (says === 'did' && byAgent))) return undefined;
  const isOnlyTask = facts.scenario.stages.every(({ kind }) => kind !== 'answer');
  const passage = passagesOf(context).find(({ statements }) => statements.some(({ text }) => DID_NOTHING.test(text)));
  return isOnlyTask && (!isTentative(write) || /at all/.test(context.reply)) ? passage : undefined;
}
