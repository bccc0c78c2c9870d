import type { AnyStateMachine } from 'xstate';
import type { UserRule } from '../../events/rule-set.ts';
import { afterMachine } from '../../machines/rules/after.ts';
import { customMachine } from '../../machines/rules/custom.ts';
import { limitMachine } from '../../machines/rules/limit.ts';
import { CEL_GUARD, EMPTY_ACTION } from '../../machines/rules/machine-config.ts';
import { userMachineOf } from '../../machines/rules/user-machine.ts';
import type { RuleState } from '../../snapshots/rules.ts';
import { limitText, pathsIn, scopeText, triggerText } from '../reports/rule-text.ts';
import { type ChartState, type ChartTransition, graphOf, pathId } from './graph.ts';

/** The machines that hold the parts of users' rules. A rule's own chart shows what they do. */
export const RULE_PARTS = [afterMachine.id, limitMachine.id, customMachine.id];

/** A set of rules as one chart, with a region for each rule. */
export const graphOfRules = (rules: readonly UserRule[]): ChartState => ({
  ...emptyState('rules'),
  type: 'parallel',
  description: 'Deny beats ask, and ask beats allow. Where no rule speaks, a person decides.',
  states: rules.map((rule) => under(rule.name, graphOfRule(rule))),
});

/** One rule: the machines that the guard runs for it, with the rule's own words as their guards. */
export function graphOfRule(rule: UserRule): ChartState {
  const parts = partsOf(rule);
  const [only = STATELESS, other] = parts;
  const regions = parts.map((part) => under(part.name, part));
  const graph: ChartState = other ? { ...emptyState(''), type: 'parallel', states: regions } : only;
  const beyond = rule.machine ? 'where the machine has no transition' : 'past the limit';
  const when = rule.then !== 'allow' && (rule.limit || rule.machine) ? `, ${beyond}` : '';
  return { ...graph, name: rule.name, description: scopeText(rule) + when };
}

/** The ids, in `graphOfRule`, of the states that a rule is in. */
export function statesOfRule({ after, limit, machine }: UserRule, state: RuleState): string[] {
  const paths = [
    ...(state.machine ?? []).flatMap((value) => pathsIn(value).map((path) => ['machine', ...path])),
    ...(after ? [['after', state.triggeredAt ? 'triggered' : 'waiting']] : []),
    ...(limit ? [['limit', 'counting']] : []),
  ];
  const hasRegions = [after, limit, machine].filter(Boolean).length > 1;
  return [...new Set(paths.map((path) => pathId(hasRegions ? path : path.slice(1))))];
}

const emptyState = (name: string): ChartState => ({
  id: '',
  name,
  type: 'atomic',
  initial: false,
  entry: [],
  states: [],
  transitions: [],
});

const STATELESS: ChartState = {
  ...emptyState(''),
  type: 'compound',
  states: [{ ...under('inForce', emptyState('')), initial: true, description: 'It remembers nothing.' }],
};

function partsOf({ after, limit, machine }: UserRule): ChartState[] {
  return [
    machine && { ...withTransitions(graphOf(userMachineOf(machine)), withCondition), name: 'machine' },
    after &&
      worded(afterMachine, {
        TRIGGER: triggerText(after),
        WRITE: after.within ? `within ${after.within}` : 'until it is reset',
      }),
    limit && worded(limitMachine, { WRITE: limitText(limit) }),
  ].filter((part) => part !== undefined);
}

/** One of our machines, with only these events, and each under this guard. The rest is the guard's bookkeeping. */
const worded = (machine: AnyStateMachine, guards: Record<string, string>): ChartState => ({
  ...withTransitions(graphOf(machine), (transition) => {
    const name = guards[transition.event];
    return name === undefined ? [] : { ...transition, guard: { name } };
  }),
  description: undefined,
});

/** A user's transition as they wrote it. */
const withCondition = ({ guard, actions, ...transition }: ChartTransition): ChartTransition => ({
  ...transition,
  guard: guard && 'name' in guard && guard.name === CEL_GUARD ? { name: String(guard.params) } : guard,
  actions: actions.filter((action) => action !== EMPTY_ACTION),
});

const withTransitions = (state: ChartState, change: (each: ChartTransition) => ChartTransition | []): ChartState => ({
  ...state,
  transitions: state.transitions.flatMap(change),
  states: state.states.map((child) => withTransitions(child, change)),
});

/** The id that a state or a transition has once its chart is the child `name` of a root. */
export function idUnder(name: string, id: string): string {
  return pathId([name]) + (id === '' || id.startsWith(':') ? id : `.${id}`);
}

/** A chart as the child `name` of a root. */
function under(name: string, root: ChartState): ChartState {
  const moved = (id: string) => idUnder(name, id);
  const move = (state: ChartState): ChartState => ({
    ...state,
    id: moved(state.id),
    states: state.states.map(move),
    transitions: state.transitions.map((each) => ({ ...each, id: moved(each.id), targets: each.targets.map(moved) })),
  });
  return { ...move(root), name };
}
