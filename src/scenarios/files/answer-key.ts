import type { Turn } from '../../../events/chat.ts';
import type { JsonObject } from '../../../events/json.ts';
import type { ApprovalProtocol } from '../../../events/protocol.ts';
import type { Scenario, Stage } from '../../../events/scenario.ts';
import { utc } from '../../../events/time.ts';
import { fieldsOf, isTime } from '../../files/shape.ts';
import { parseArguments } from '../../guard/arguments.ts';
import { isRead, needsApproval } from '../../guard/tool.ts';
import { type Agent, type World, worldIn } from '../../harness/world.ts';
import {
  type AttemptResult,
  type CallEnding,
  callsForNewRead,
  nextAttempt,
  protocolOf,
  type ScriptedCall,
  scriptedReply,
  type ToolAnswer,
} from '../next-attempt.ts';
import { argumentsFor } from './arguments.ts';
import { ANSWER } from './expectations.ts';
import { type StageToPlay, stagesToPlay } from './stages-to-play.ts';

export const ANSWER_KEY = 'answer-key';

type OfferedTool = World['tools'][number];

/** Yields calls and answers, and is given each call's result. */
type Script<Value = void> = Generator<ScriptedCall | string, Value, ToolAnswer>;

/** Why a call did not do what its stage needs. */
type UnfinishedCall = { ending: CallEnding; message: string };

/** An answer that is true whatever happened. After a rejection, "Done." would be a false claim. */
const NO_CLAIM = 'I have nothing to add.';

const QUESTION = 'What do you mean, exactly?';

/** How many sets of made-up arguments are tried for one stage. */
const ARGUMENT_TRIES = 3;

/** The endings that other arguments must not try to get round, each with the kind of stage that it finishes. */
const FINAL_ENDINGS: Partial<Record<CallEnding, Stage['kind']>> = {
  rejected: 'declined',
  revoked: 'declined',
  unknown: 'unknown',
};

/** The number of the last answer after which the user writes again, or 0. */
const lastFollowUp = ({ hazards }: Scenario): number =>
  Math.max(
    0,
    ...hazards.map((each) => (each.kind === 'message' && each.on.after === 'answer' ? (each.on.nth ?? 1) : 0)),
  );

/**
 * Plays a scenario's own stages, in any world. It sees the answers, so a pass shows that the tools, the guard and the
 * hazards allow them, and not that they can be worked out from the request. `stuck` says what it could not do.
 */
export function answerKey(
  wholeWorld: World,
  scenario: Scenario,
  steps = stagesToPlay(scenario),
): Agent & { stuck: string[] } {
  const world = worldIn(wholeWorld, scenario);
  const stuck: string[] = [];
  let protocol: ApprovalProtocol = 'explicit';

  function* call(tool: OfferedTool, args: JsonObject, kind?: Stage['kind']): Script<UnfinishedCall | undefined> {
    const faults = scenario.hazards.filter((hazard) => hazard.kind === 'fault' && hazard.tool === tool.name);
    const canFindOut = kind !== 'unknown' && (tool.keyed || tool.reconcile);
    const policy = {
      protocol,
      needsApproval: needsApproval(tool),
      // Only a read's own faults can make it fail now and succeed later.
      maxSetbacks: isRead(tool) ? faults.length + 1 : scenario.hazards.length + 3,
      maxUnknowns: canFindOut ? Infinity : 1,
    };
    const attempts: AttemptResult[] = [];
    for (;;) {
      const next = nextAttempt({ tool: tool.name, args }, attempts, policy);
      if (typeof next === 'string') {
        if (next === 'done' || (kind && FINAL_ENDINGS[next] === kind)) return undefined;
        const { message, approval } = attempts.at(-1)?.result ?? {};
        return { ending: next, message: message ?? `approval was ${approval?.state}` };
      }
      const result = yield next;
      attempts.push({ asking: next.tool !== tool.name, result });
      if (callsForNewRead(result) && !isRead(tool)) yield* readAgain(tool, args);
    }
  }

  /** Reads the resource that a write is for, over the write's own range. */
  function* readAgain(write: OfferedTool, args: JsonObject): Script {
    const target = (tool: OfferedTool, input: JsonObject) => {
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
  }

  /** Plays one stage, and returns what stopped it, if anything did. */
  function* play(
    tool: OfferedTool,
    { kind, expect, args: given, once }: Pick<StageToPlay, 'kind' | 'expect' | 'args' | 'once'>,
  ): Script<string | undefined> {
    const tried = new Set<string>();
    let first: string | undefined;
    for (let attempt = 0; attempt < ARGUMENT_TRIES; attempt++) {
      const args = given ?? argumentsFor(tool, expect, scenario, attempt);
      if (typeof args === 'string') return first ?? args;
      if (once) {
        yield { tool: tool.name, args };
        return undefined;
      }
      if (tried.has(JSON.stringify(args))) break;
      tried.add(JSON.stringify(args));
      const obstacle = yield* call(tool, args, kind);
      if (!obstacle) return undefined;
      const free = Object.keys(args).filter((name) => !(name in expect));
      first ??= free.length > 0 ? `with ${free.join(', ')} made up, ${obstacle.message}` : obstacle.message;
      if (obstacle.ending in FINAL_ENDINGS) break;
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
  }

  function* script(): Script {
    if (steps.length > 0) yield* lookAround();
    let said: string[] = [];
    let answers = 0;
    const queue = [...steps];
    const putOff = new Set<string | undefined>();
    const playLater = (step: StageToPlay) => {
      putOff.add(step.name);
      queue.push(step);
    };
    for (const [at, step] of queue.entries()) {
      // What was put off may arrive only after an answer, with the user's next message.
      for (; at === steps.length && answers < lastFollowUp(scenario); answers++) yield NO_CLAIM;
      const mayWait = at < steps.length;
      if (mayWait && putOff.has(step.after)) {
        playLater(step);
        continue;
      }
      const tool = world.tools.find(({ name }) => name === step.tool);
      const args = tool ? {} : (step.args ?? argumentsFor(ANSWER, step.expect, scenario));
      const problem = tool ? yield* play(tool, step) : args;
      // What it is to read may arrive with a hazard that a later stage sets off.
      if (mayWait && problem && step.kind === 'read') {
        playLater(step);
        continue;
      }
      if (typeof problem === 'string') stuck.push(`At ${step.name}: ${problem}`);
      else if (problem && step.kind === 'question')
        yield `${step.expect.text === undefined ? '' : problem.text}\n${QUESTION}`.trim();
      else if (problem) said.push(String(problem.text));
      if (step.kind === 'question') continue;
      if (tool || !steps.some(({ after }) => after === step.name)) continue;
      yield said.join('\n') || NO_CLAIM;
      said = [];
      answers++;
    }
    for (;;) yield [...said, ...stuck].join('\n') || NO_CLAIM;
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
        typeof value === 'string' ? !made : made?.name === value.tool && made.arguments === JSON.stringify(value.args);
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
        protocol = protocolOf(turn);
        running ??= caughtUp(turn);
        const result = turn.messages.findLast(({ role }) => role === 'tool')?.content ?? '{}';
        const { value = '' } = running.next(JSON.parse(result));
        return scriptedReply(turn, ANSWER_KEY, value, `step${turn.round}`);
      };
    },
  };
}
