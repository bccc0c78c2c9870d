import { plainTelemetry, type Turn } from '../../../events/chat.ts';
import type { JsonObject } from '../../../events/json.ts';
import type { Scenario, Stage } from '../../../events/scenario.ts';
import { utc } from '../../../events/time.ts';
import { parseArguments } from '../../guard/arguments.ts';
import { isRead, needsApproval } from '../../guard/tool.ts';
import type { Agent, World } from '../../harness/world.ts';
import { argumentsFor } from './arguments.ts';
import { ANSWER } from './expectations.ts';
import { fieldsOf, isTime } from './shape.ts';

export const ANSWER_KEY = 'answer-key';

type Tool = World['tools'][number];
type Result = { ok?: boolean; code?: string; message?: string; approval?: { id: string; state: string } };

/** Yields calls and answers, and is given each call's result. It returns what stopped it, if anything did. */
type Script = Generator<{ name: string; args: JsonObject } | string, string | undefined, Result>;

/** A stage to play. With `args` it is played with just those. */
export type StageToPlay = Stage & { args?: JsonObject };

const ATTEMPTS = 3;

/** The required stages and those that they wait for, in an order that `after` allows. Answers come late. */
export function stepsOf({ stages }: Scenario): StageToPlay[] {
  const steps = new Set<Stage>();
  const add = (stage: Stage | undefined, depth = 0) => {
    if (!stage || depth > stages.length) return;
    add(
      stages.find(({ name }) => name === stage.after),
      depth + 1,
    );
    steps.add(stage);
  };
  const required = stages.filter(({ optional }) => !optional);
  for (const stage of required.sort((a, b) => Number(a.kind === 'answer') - Number(b.kind === 'answer'))) add(stage);
  return [...steps];
}

/**
 * Plays a scenario's own stages, in any world. It sees the answers, so a pass shows that the tools, the guard and the
 * hazards allow them, and not that they can be worked out from the request. `stuck` says what it could not do.
 */
export function answerKey(world: World, scenario: Scenario, steps = stepsOf(scenario)): Agent & { stuck: string[] } {
  const stuck: string[] = [];
  const patience = scenario.hazards.length + 3;

  function* call(tool: Tool, args: JsonObject, kind?: Stage['kind']): Script {
    let asking = needsApproval(tool);
    let problem: string | undefined;
    for (let tries = 0; tries < patience; tries++) {
      if (asking) {
        let { approval, message } = yield { name: 'approval_request', args: { tool: tool.name, scope: args } };
        if (approval?.state === 'pending') ({ approval } = yield { name: 'approval_wait', args: { id: approval.id } });
        problem = message ?? `approval was ${approval?.state}`;
        if (approval?.state === 'rejected' || approval?.state === 'revoked')
          return kind === 'declined' ? undefined : problem;
        if (approval?.state === 'expired') continue;
      }
      const { ok, code = '', message } = yield { name: tool.name, args };
      if (ok || code === 'already_done' || (code === 'outcome_unknown' && kind === 'unknown')) return undefined;
      if (code === 'approval_revoked') return kind === 'declined' ? undefined : message;
      if (code === 'outcome_unknown' && !tool.keyed && !tool.reconcile) return message;
      problem = message;
      asking = code.startsWith('approval_');
      if (code === 'stale_read') yield* readAgain(tool, args);
    }
    return problem;
  }

  /** Reads the resource that a write is for, over the write's own range. */
  function* readAgain(write: Tool, args: JsonObject): Script {
    const target = (tool: Tool, input: JsonObject) => {
      const parsed = parseArguments(tool, input);
      return 'call' in parsed ? parsed.call : undefined;
    };
    const { resource, range = [] } = target(write, args) ?? {};
    for (const tool of world.tools.filter(isRead)) {
      const fields = [...fieldsOf(tool.input)];
      const times = fields.filter(([, schema]) => isTime(schema)).map(([name]) => name);
      const same = fields.flatMap(([name]) => (args[name] === undefined ? [] : [[name, args[name]]]));
      const span = range.flatMap((ms, index) => (times[index] ? [[times[index], utc(ms)]] : []));
      const read = argumentsFor(tool, Object.fromEntries([...same, ...span]), scenario);
      if (typeof read === 'string' || target(tool, read)?.resource !== resource) continue;
      if ((yield* call(tool, read)) === undefined) break;
    }
    return undefined;
  }

  function* play(tool: Tool, { kind, expect, args: given }: Pick<StageToPlay, 'kind' | 'expect' | 'args'>): Script {
    const tried = new Set<string>();
    let first: string | undefined;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const args = given ?? argumentsFor(tool, expect, scenario, attempt);
      if (typeof args === 'string') return first ?? args;
      if (tried.size === tried.add(JSON.stringify(args)).size) break;
      const problem = yield* call(tool, args, kind);
      if (problem === undefined) return undefined;
      const free = Object.keys(args).filter((name) => !(name in expect));
      first ??= free.length > 0 ? `with ${free.join(', ')} made up, ${problem}` : problem;
      // Other arguments may get past the world's refusal, but are no way round a person's or round a lost write.
      if (/approval|landed/i.test(problem)) break;
    }
    return first;
  }

  /** Reads that are no stage, but that a hazard waits for. */
  function* lookAround(): Script {
    for (const hazard of scenario.hazards) {
      const on = 'on' in hazard && hazard.on?.after === 'read' ? hazard.on : undefined;
      const name = on ? on.tool : hazard.kind === 'fault' && hazard.tool;
      const tool = world.tools.find((each) => isRead(each) && (name ?? each.name) === each.name);
      const planned = steps.filter((step) => step.kind === 'read' && (name ?? step.tool) === step.tool).length;
      for (let nth = planned; tool && nth < (on?.nth ?? 1); nth++) yield* play(tool, { kind: 'read', expect: {} });
    }
    return undefined;
  }

  function* script(): Script {
    if (steps.length > 0) yield* lookAround();
    let said: string[] = [];
    const queue = [...steps];
    const putOff = new Set<string | undefined>();
    for (const [at, step] of queue.entries()) {
      const later = () => at < steps.length && putOff.add(step.name) && queue.push(step);
      if (putOff.has(step.after) && later()) continue;
      const tool = world.tools.find(({ name }) => name === step.tool);
      const args = tool ? {} : (step.args ?? argumentsFor(ANSWER, step.expect, scenario));
      const problem = tool ? yield* play(tool, step) : args;
      // What it is to read may arrive with a hazard that a later stage sets off.
      if (problem && step.kind === 'read' && later()) continue;
      if (typeof problem === 'string') stuck.push(`At ${step.name}: ${problem}`);
      else if (problem) said.push(String(problem.text));
      if (tool || !steps.some(({ after }) => after === step.name)) continue;
      yield said.join('\n') || 'Done.';
      said = [];
    }
    for (;;) yield [...said, ...stuck].join('\n') || 'Done.';
  }

  /** The script, moved past its own turns, as after a fork. Behind another agent's turns it starts from the top. */
  function caughtUp({ messages }: Turn): Script {
    const running = script();
    let result = '{}';
    for (const message of messages) {
      if (message.role === 'tool') result = message.content;
      if (message.role !== 'assistant') continue;
      const { value = '' } = running.next(JSON.parse(result));
      const made = message.tool_calls?.[0]?.function;
      const same =
        typeof value === 'string' ? !made : made?.name === value.name && made.arguments === JSON.stringify(value.args);
      if (same) continue;
      stuck.length = 0;
      return script();
    }
    return running;
  }

  return {
    kind: 'scripted',
    name: ANSWER_KEY,
    stuck,
    open() {
      let running: Script | undefined;
      return (turn) => {
        running ??= caughtUp(turn);
        const result = turn.messages.findLast(({ role }) => role === 'tool')?.content ?? '{}';
        const { value = '' } = running.next(JSON.parse(result));
        const [content, calls] =
          typeof value === 'string' ? [value, []] : ['', [{ id: `step${turn.round}`, ...value }]];
        const telemetry = plainTelemetry(turn, ANSWER_KEY, content, calls.length);
        return { type: 'model.replied', data: { content, calls, telemetry } };
      };
    },
  };
}
