import { describe, expect, test } from 'vitest';
import { freshLocation, SHARED_KINDS, scratchFolder } from '../events/locations.ts';
import { faultsOf } from './checks.js';
import { randomKills } from './random-kills.js';
import { TOOLS } from './service.js';
import { newTrial } from './trial.js';

const around = (...types) => types.flatMap((type) => [`before ${type}`, `after ${type}`]);
const BOUNDARIES = [
  ...around('write.started'),
  'before effect',
  'during effect',
  'after effect',
  ...around('write.succeeded'),
];

/** These come before the tool matters, so one tool stands for all. */
const PRELUDE = around('conversation.opened', 'approval.requested', 'approval.granted');

/** After a first kill, each tool's way back has boundaries of its own. */
const RECOVERIES = {
  keyed: ['during effect', ...around('write.lapsed', 'write.started'), 'during effect'],
  unkeyed: ['before effect', ...around('write.resolved'), 'during effect', ...around('write.resolved')],
  reconcilable: ['during effect', ...around('write.succeeded')],
};

// Windows reports no signal for a process that kills itself.
const onPosix = test.skipIf(process.platform === 'win32');

describe.for(SHARED_KINDS)('on %s', (kind) => {
  onPosix('a kill at any boundary of a write, or of its recovery, loses and repeats nothing', async (context) => {
    const location = await freshLocation(kind, context);
    // One job a boundary, moved on by one tool in each conversation, pairs every tool with every boundary.
    const conversations = TOOLS.map(async (_, shift) => {
      const trial = newTrial(location, scratchFolder(), `c${shift}`);
      const last = shift + BOUNDARIES.length;
      const kills = [
        ...(shift === 0 ? PRELUDE : []).map((dieAt) => ({ to: 0, dieAt })),
        ...BOUNDARIES.map((dieAt, index) => ({ to: shift + index, dieAt })),
        ...RECOVERIES[TOOLS[last % TOOLS.length]].map((dieAt, index) => ({
          to: last,
          dieAt,
          ...(index > 0 && { from: last }),
        })),
      ];
      // The process that dies in one job has first finished the job in which its forerunner died.
      for (const plan of kills) expect(await trial.restart(plan).ended, JSON.stringify(plan)).toBe('killed');
      expect(await trial.restart({ to: last }).ended).toBe('finished');
      return faultsOf(trial, last + 1);
    });
    expect(await Promise.all(conversations)).toEqual([[], [], []]);
  });

  test('random kills lose and repeat nothing (seed 3)', async (context) => {
    const location = await freshLocation(kind, context);
    const { faults, landings } = await randomKills({ location, folder: scratchFolder(), count: 18, seed: 3 });
    expect(faults).toEqual([]);
    expect(Object.values(landings).reduce((sum, each) => sum + each)).toBe(18);
  });

  onPosix('every check fails on a store that acknowledges before it stores', async (context) => {
    const trial = newTrial(await freshLocation(kind, context), scratchFolder());
    expect(await trial.start({ to: 1, dieAt: 'after effect', lagging: true }).ended).toBe('killed');
    expect(await trial.restart({ to: 1 }).ended).toBe('finished');
    expect(await faultsOf(trial, 3)).toEqual([
      'job 1 took effect 2 times',
      'job 2 took effect 0 times',
      'acknowledged event 10 vanished',
      'job 0 started with no intent in the store',
      'job 1 started with no intent in the store',
      'the log holds 2 successes for 3 jobs',
      'auditor, intent first: keyed took effect with no intent in the log',
      'auditor, intent first: unkeyed took effect with no intent in the log',
    ]);
  });
});
