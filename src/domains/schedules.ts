import { z } from 'zod';
import type { Preview, Target } from '../guard/tool.ts';
import { isZone } from '../guard/zone.ts';
import { clip } from './bounds.ts';
import { canonicalCron } from './cron.ts';
import { define, text } from './define.ts';

const schedules = (): Target => ({ resource: 'schedules' });

export const newSchedule = z.strictObject({
  title: text,
  cron: z
    .string()
    .describe('minute hour day month weekday')
    .refine(
      (cron) => cron.length <= 200 && canonicalCron(cron) !== null,
      'expected five cron fields (minute hour day month weekday), like 30 17 * * 5',
    ),
  timezone: z.string().describe('IANA name').refine(isZone, 'expected a zone name, like Europe/Berlin or UTC'),
});

export const scheduleList = define({
  name: 'schedule_list',
  description: 'List recurring schedules.',
  input: z.strictObject({}),
  reads: schedules,
});

export const scheduleCreate = define({
  name: 'schedule_create',
  description: 'Create a recurring schedule, such as a weekly reminder. Needs approval.',
  input: newSchedule,
  writes: schedules,
  keyed: true,
});

export const schedulePreview = (schedule: z.output<typeof newSchedule>): Preview => ({
  title: `Schedule "${clip(schedule.title)}"`,
  before: null,
  after: schedule,
});
