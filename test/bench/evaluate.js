// The peers' workload through evaluate: a simulated world in memory, with every event logged, graded and audited.
import assert from 'node:assert/strict';
import { z } from 'zod';
import { defineWorld, evaluate } from '../../dist/src/index.js';
import { rulesOf } from './guard.js';
import { approvedWrite, effects, FINAL, longHorizon, PROMPT, toolSpecs } from './peers/workload.js';

const results = await Promise.all(toolSpecs.map((spec) => spec.run()));
const tools = toolSpecs.map((spec, index) => ({ ...rulesOf(spec), run: () => ++effects.calls && results[index] }));
const world = defineWorld({ name: 'bench', state: z.object({}), system: 'Help.', tools });

const calls = [0, 1, 2, 3, 4].map(approvedWrite);
const asking = calls.toSpliced(3, 0, { name: 'approval_request', args: { tool: calls[3].name, scope: calls[3].args } });
const stageOf = ({ name, args }, kind) => ({ name: name.replace('_', '-'), kind, tool: name, expect: args });

/** Plays `repeat` episodes: of the approved write or, with `turns`, of that many reads. */
export async function play(repeat, turns) {
  const script = turns ? longHorizon(turns) : (done) => asking[done];
  function agent({ messages }) {
    const done = (messages.length - 2) >> 1;
    const call = script(done);
    if (!call) return FINAL;
    return {
      tool_calls: [{ id: `call_${done}`, function: { name: call.name, arguments: JSON.stringify(call.args) } }],
    };
  }
  const stages = turns
    ? [stageOf(calls[0], 'read')]
    : [stageOf(calls[3], 'approved-write'), stageOf(calls[4], 'write')];
  const scenario = {
    id: 'bench',
    request: PROMPT,
    now: '2027-01-04T09:00:00Z',
    zone: 'UTC',
    stages,
    maxRounds: (turns ?? 20) + 10,
  };
  effects.calls = 0;
  const { totals } = await evaluate({ world, scenarios: { ...FULL, ...scenario }, agent, repeat });
  assert.deepEqual([totals.unaided, effects.calls], [repeat, repeat * (turns ?? 5)]);
}

const FULL = { family: 'bench', world: 'bench', state: {}, hazards: [], approvalTtlMs: 900_000 };
