import type { Fact } from '../../events/event.ts';
import { sameJson } from '../../events/json.ts';
import type { Activity } from '../../events/rule-events.ts';
import type { UserRule } from '../../events/rule-set.ts';
import { bindingOf, splitSubject, subjectOf } from '../guard/binding.ts';
import { instanceOf, type Known } from '../guard/known.ts';
import { holds } from './condition.ts';
import { familiarityOf } from './contacts.ts';
import { customMachine } from './custom.ts';
import { Inputs } from './inputs.ts';
import { rulesOfTool, watchersOf } from './rule-index.ts';
import { rulebookOf } from './rulebook.ts';
import { type Move, moveOf, orStaying } from './user-machine.ts';

/** The id of the write that a fact shows to have landed. */
export function landedBy({ type, data }: Fact): string | undefined {
  return type === 'write.succeeded' || (type === 'write.resolved' && data.applied) ? data.id : undefined;
}

/** The read or write that a fact tells of, if any rule watches calls. */
export function activityOf(fact: Fact, at: number, known: Known): Activity | undefined {
  const { rules, connector } = rulebookOf(known);
  if (rules.length === 0 || watchersOf(rules).length === 0) return undefined;
  const { type, data } = fact;
  const place = { connector, at, ...(known.answers && { answers: known.answers }) };
  if (type === 'rules.heard') return data.activity;
  if (type === 'read.succeeded' || type === 'read.failed') {
    const { tool, args } = data.call;
    const { mayShow } = data;
    return {
      stage: type === 'read.succeeded' ? 'read' : 'readFailed',
      tool,
      args,
      ...place,
      ...(mayShow && { mayShow }),
    };
  }
  if (type === 'write.started') {
    const { tool, args, before } = data.call;
    const familiarity = familiarityOf(known, subjectOf(bindingOf(data.call)));
    return { stage: 'write', tool, args, before, known: familiarity, ...place };
  }
  const subject = known.subjects.get(landedBy(fact) ?? '');
  if (subject === undefined) return undefined;
  const { tool, scope } = splitSubject(subject);
  return { stage: 'written', tool, args: scope, ...place };
}

type Sighting = { stage: Activity['stage']; inputs: Inputs };

/**
 * The call itself, and each read whose data it may have shown. Such a read counts as one that failed: it can take a
 * freedom away, and cannot give one.
 */
function sightingsOf(activity: Activity): Sighting[] {
  const { stage, known, mayShow = [] } = activity;
  const own = new Inputs(activity, (address) => known?.find(([each]) => each === address)?.[1]);
  const others = mayShow.map((tool) => new Inputs({ ...activity, tool, argsUnknown: true, answers: undefined }));
  return [{ stage, inputs: own }, ...others.map((inputs): Sighting => ({ stage: 'readFailed', inputs }))];
}

/** Only a success frees anything. A mere attempt is enough for care, since even an error's text reaches the model. */
const counts = ({ then }: UserRule, stage: Activity['stage']): boolean =>
  stage === 'read' || (stage === 'written') === (then === 'allow');

/** The rules whose `after` this call meets. */
export function triggeredBy(activity: Activity, known: Known): UserRule[] {
  const met = sightingsOf(activity).flatMap(({ stage, inputs }) =>
    rulesOfTool(rulebookOf(known), inputs.tool, inputs.connector).waiting.filter((rule) => {
      const when = rule.after?.when;
      return counts(rule, stage) && (when === undefined || (holds(when, inputs) ?? rule.then !== 'allow'));
    }),
  );
  return [...new Set(met)];
}

/** The users' machines that this call takes to another state. `judged` has the moves that are known already. */
export function movedBy(activity: Activity, known: Known, judged?: Map<string, Move>): [UserRule, Move][] {
  if (activity.stage === 'written') return [];
  const sightings = sightingsOf(activity);
  const type = activity.stage === 'write' ? 'WRITE' : 'READ';
  const moved: [UserRule, Move][] = [];
  for (const rule of rulesOfTool(rulebookOf(known), activity.tool, activity.connector).following) {
    if (!rule.machine) continue;
    const { states } = instanceOf(known, customMachine, rule.name).context;
    let move: Move | undefined;
    for (const { stage, inputs } of sightings) {
      const from = move?.states ?? states;
      const made = judged?.get(rule.name) ?? moveOf(rule.machine, from, type, inputs);
      move = stage === 'readFailed' ? orStaying(made, from) : made;
    }
    if (move && !sameJson(move.states, states)) moved.push([rule, move]);
  }
  return moved;
}

/** The activity in a fact, if it changes the state of any rule. */
export function movingActivityOf(fact: Fact, at: number, known: Known): Activity | undefined {
  const activity = activityOf(fact, at, known);
  const moves = activity && (triggeredBy(activity, known).length > 0 || movedBy(activity, known).length > 0);
  return moves ? activity : undefined;
}
