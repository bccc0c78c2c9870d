import { isObject, type Json, type JsonObject } from '../../events/json.ts';

export type Path = (string | number)[];
export type Mistake = { path: Path; problem: string };

const EVENTS = ['READ', 'WRITE', '*'];
const MAX_STATES = 200;

/** What Stately's editor adds, and what has no effect here. An action is only a name in JSON, so nothing runs it. */
const IGNORED = new Set(
  `entry exit actions meta tags context types schema schemas tsTypes version output data reenter internal
   predictableActionArguments preserveActionOrder`.split(/\s+/),
);

const REFUSED: Record<string, string> = {
  after: 'a machine has no timers. For a period, give the rule an "after" with "within"',
  invoke: 'a machine invokes nothing, since a replay runs no code. Remove it',
  history: 'history states are not supported. Name the state to return to',
};

/** The name of the one guard of a user's machine, whose parameter is a CEL condition. */
export const CEL_GUARD = 'cel';

/** XState ignores a transition that has neither a target nor an action, so each one gets this empty action. */
export const EMPTY_ACTION = 'step';

/** Reads a user's XState JSON into a config that holds only states, transitions and CEL guards. */
export class MachineConfig {
  readonly config: JsonObject;
  readonly mistakes: Mistake[] = [];
  readonly guards: { path: Path; condition: string }[] = [];
  #states = 0;

  constructor(given: JsonObject) {
    this.config = this.#state(given, []);
    if (this.#states > MAX_STATES) this.#wrong([], `a machine may have ${MAX_STATES} states, and this has more`);
  }

  #wrong(path: Path, problem: string): JsonObject {
    this.mistakes.push({ path, problem });
    return {};
  }

  #state(given: Json, path: Path): JsonObject {
    this.#states++;
    const fields = this.#entries(given, path).flatMap(([key, value]) => {
      const field = IGNORED.has(key) ? undefined : this.#field(key, value, [...path, key]);
      return field === undefined ? [] : [[key, field]];
    });
    const state: JsonObject = Object.fromEntries(fields);
    const names = Object.keys(Object(state.states));
    if (state.type !== 'parallel' && (names.length > 0 || 'initial' in state) && !names.includes(String(state.initial)))
      this.#wrong('initial' in state ? [...path, 'initial'] : path, `"initial" must be one of: ${names.join(', ')}`);
    return state;
  }

  #field(key: string, value: Json, path: Path): Json | undefined {
    switch (key) {
      case 'id':
      case 'initial':
      case 'description':
        return typeof value === 'string' ? value : this.#wrong(path, 'expected text');
      case 'type':
        if (['atomic', 'compound', 'parallel', 'final'].includes(String(value))) return value;
        return this.#wrong(path, value === 'history' ? String(REFUSED.history) : 'expected parallel or final');
      case 'states':
        return this.#each(value, path, (name, state, at) =>
          name in Object.prototype || /^#|^$/.test(name)
            ? this.#wrong(at, 'XState cannot use this name for a state. Choose another')
            : this.#state(state, at),
        );
      case 'on':
        return this.#each(value, path, (event, transitions, at) =>
          EVENTS.includes(event)
            ? this.#transitions(transitions, at)
            : this.#wrong(at, `a machine is sent only READ and WRITE, so "${event}" would never come`),
        );
      case 'always':
      case 'onDone':
        return this.#transitions(value, path);
      default:
        // The editor writes an empty list where a state invokes nothing.
        if (Object.hasOwn(REFUSED, key) && /^(\[\]|\{\})$/.test(JSON.stringify(value))) return undefined;
        return this.#wrong(path, Object.hasOwn(REFUSED, key) ? String(REFUSED[key]) : `a state has no field "${key}"`);
    }
  }

  #transitions(given: Json, path: Path): Json {
    if (!Array.isArray(given)) return this.#transition(given, path);
    return given.map((each, index) => this.#transition(each, [...path, index]));
  }

  #transition(given: Json, path: Path): JsonObject {
    const transition: JsonObject = { actions: EMPTY_ACTION };
    for (const [key, value] of this.#entries(typeof given === 'string' ? { target: given } : given, path)) {
      if (key === 'guard' || key === 'cond') transition.guard = this.#guard(value, [...path, key]);
      else if (key === 'target' || key === 'description' || key === 'reenter') transition[key] = value;
      else if (!IGNORED.has(key)) this.#wrong([...path, key], `a transition has no field "${key}"`);
    }
    return transition;
  }

  /** The editor writes a guard as `{ type: name }`, and the name is then the condition. */
  #guard(given: Json, path: Path): JsonObject {
    const condition = isObject(given) ? given.type : given;
    if (typeof condition !== 'string') return this.#wrong(path, 'expected a CEL condition, as text');
    this.guards.push({ path, condition });
    return { type: CEL_GUARD, params: condition };
  }

  #each(given: Json, path: Path, read: (key: string, value: Json, path: Path) => Json): JsonObject {
    return Object.fromEntries(
      this.#entries(given, path).map(([key, value]) => [key, read(key, value, [...path, key])]),
    );
  }

  /** In YAML, a state with nothing after its colon is null. */
  #entries(given: Json, path: Path): [string, Json][] {
    if (typeof given === 'object' && !Array.isArray(given)) return Object.entries(given ?? {});
    return Object.entries(this.#wrong(path, 'expected a map'));
  }
}
