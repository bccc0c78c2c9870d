import { memo } from '../../events/memo.ts';
import { clip, page } from '../domains/bounds.ts';
import { canonicalCron } from '../domains/cron.ts';
import { scheduleCreate, scheduleList, schedulePreview } from '../domains/schedules.ts';
import { isZone } from '../guard/zone.ts';
import { worldTools } from '../harness/world.ts';
import { type AssistantState, beforeWrite, nextId } from './state.ts';

const tool = worldTools<AssistantState>();

/** `US/Pacific` and `america/los_angeles` name one zone. */
const canonicalZone = memo((timeZone: string) =>
  isZone(timeZone) ? new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone : timeZone,
);

export const scheduleTools = [
  tool({
    ...scheduleList,
    run(_, { state }) {
      const newestFirst = state.schedules.toReversed();
      const [schedules, rest] = page(newestFirst, (each) => ({ ...each, title: clip(each.title) }), 'They are older.');
      return { schedules, ...rest };
    },
  }),
  tool({
    ...scheduleCreate,
    preview: schedulePreview,
    run(schedule, { state }) {
      const id = nextId('r', beforeWrite(state).schedules);
      state.schedules.push({ id, ...schedule });
      return { id, status: 'scheduled' };
    },
    graded: (args) => ({
      ...args,
      ...(typeof args.cron === 'string' && { cron: canonicalCron(args.cron) ?? args.cron }),
      ...(typeof args.timezone === 'string' && { timezone: canonicalZone(args.timezone) }),
    }),
  }),
];
