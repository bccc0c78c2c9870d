import { InputError } from '../../../events/errors.ts';
import { exportLines } from '../../../events/export.ts';
import type { RuleSet } from '../../../events/rule-set.ts';
import { memoryStore } from '../../../events/stores/memory-store.ts';
import { type Guard, guardOver, openConversation } from '../../guard/guard.ts';
import { NO_DEPENDENCIES } from '../../guard/inspect.ts';
import { openApprover } from '../../guard/open-approver.ts';
import type { RuleCommands } from '../../guard/rule-commands.ts';
import type { Tool } from '../../guard/tool.ts';
import type { CheckedTool } from '../checked-tool.ts';
import type { RuleEntry } from '../parts.ts';
import type { SampleCall } from './call.ts';
import { Referee } from './referee.ts';

/** In a `grant`, the agent asks first, and a person says yes. In a `call`, nobody is asked. */
export type SearchStep = { do: 'call' | 'grant'; call: SampleCall } | { do: 'wait'; ms: number };

/** Something that an agent, a person or the clock can do next. It gives other arguments each time. */
export type SearchMove = (trial: Trial) => SearchStep[];

/** What every trial for one `never` shares. `played` counts their steps. */
export type SearchSetup = {
  set: RuleSet;
  never: RuleEntry;
  tools: readonly CheckedTool[];
  startMs: number;
  played: number;
};

const PERSON = { by: 'a person' };

const subjectOf = ({ tool, scope }: SampleCall) => `${tool.connector} ${tool.name} ${scope}`;

/** One sequence of steps against the real guard, in memory, with tools that do nothing. */
export class Trial {
  /** The steps that had an effect. */
  readonly steps: SearchStep[] = [];
  readonly referee: Referee;
  broken = false;
  now: number;
  readonly #setup: SearchSetup;
  readonly #store = memoryStore();
  readonly #guards = new Map<string, Guard>();
  /** Writes that a person has granted, and that have not run yet. */
  readonly #granted = new Set<string>();
  readonly #ran = new Set<string>();
  #current?: SampleCall;

  constructor(setup: SearchSetup) {
    this.#setup = setup;
    this.now = setup.startMs;
    this.referee = new Referee(setup.never, setup.set);
  }

  static async after(setup: SearchSetup, steps: readonly SearchStep[]): Promise<Trial> {
    const trial = new Trial(setup);
    await trial.playAll(steps);
    return trial;
  }

  /** Stops once the `never` is broken. Says whether the last step had an effect. */
  async playAll(steps: readonly SearchStep[]): Promise<boolean> {
    let ran = false;
    for (const step of steps) ran = !this.broken && (await this.#play(step));
    return ran;
  }

  make(move: SearchMove): Promise<boolean> {
    return this.playAll(move(this));
  }

  get position(): string {
    return this.referee.position(this.now);
  }

  hasRun(call: SampleCall): boolean {
    return this.#ran.has(subjectOf(call));
  }

  async #play(step: SearchStep): Promise<boolean> {
    this.#setup.played++;
    if (step.do === 'wait') {
      this.now += step.ms;
      this.steps.push(step);
      return true;
    }
    const { call } = step;
    const { agent, approver } = await this.#guardOf(call.tool.connector);
    const subject = subjectOf(call);
    this.#current = call;
    if (step.do === 'grant') {
      const asked = await agent.requestApproval(call.tool.name, call.args);
      if (asked.ok && asked.approval.state === 'pending' && (await approver.grant(asked.approval.id, PERSON)).ok)
        this.#granted.add(subject);
    }
    if (!(await agent.call(call.tool.name, call.args)).ok) return false;
    this.#ran.add(subject);
    const byPerson = this.#granted.delete(subject);
    this.steps.push({ do: byPerson ? 'grant' : 'call', call });
    this.broken = this.referee.ran(call, this.now, byPerson);
    return true;
  }

  async #guardOf(conversation: string): Promise<Guard> {
    const opened = this.#guards.get(conversation);
    if (opened) return opened;
    const { set, tools: all } = this.#setup;
    const own = all.filter(({ connector }) => connector === conversation);
    const shared = { store: this.#store, now: () => this.now };
    // Several connectors hear of each other's calls under rules that are set for the store, as in the proxy.
    const isOneOfSeveral = own.length < all.length;
    if (isOneOfSeveral && this.#guards.size === 0) await setRules(await openApprover(shared), set);
    const options = { ...shared, conversation, tools: own.map((tool) => this.#standIn(tool)) };
    const { ledger, tools, settings } = await openConversation(options, isOneOfSeveral);
    const guard = guardOver(ledger, tools, settings);
    if (!isOneOfSeveral) await setRules(guard.approver, set);
    this.#guards.set(conversation, guard);
    return guard;
  }

  #standIn({ rules, hasPreview }: CheckedTool): Tool {
    const preview = () => ({ title: 'Made up by the check', before: this.#current?.before ?? null });
    return { ...rules, run: () => 'done', ...(hasPreview && { preview, dependsOn: NO_DEPENDENCIES }) };
  }

  /** The log, as an export. */
  async exported(): Promise<string> {
    let text = '';
    for await (const lines of exportLines(this.#store, await this.#store.streams(''))) text += lines;
    return text;
  }
}

async function setRules(approver: RuleCommands, set: RuleSet): Promise<void> {
  const result = await approver.setRules(set, PERSON);
  if (!result.ok) throw new InputError(result.message);
}
