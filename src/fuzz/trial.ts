import { setImmediate as idle } from 'node:timers/promises';
import fc from 'fast-check';
import { messageOf } from '../../events/errors.ts';
import { AuditedLog } from './audited-log.ts';
import { finish } from './finish.ts';
import { actOnGate } from './gate-actions.ts';
import { observationsOf } from './observe.ts';
import { type GuardProcess, OUTAGE, startProcess, type TrialWorld } from './process.ts';
import { restoreBackup } from './restore-action.ts';
import { actOnRules } from './rule-actions.ts';
import { Service } from './service.ts';
import type { Action, TrialStep } from './steps.ts';
import { type FuzzTarget, pick } from './target.ts';
import { inWords } from './words.ts';
import { actOnWrite, type GuardAnswer } from './write-actions.ts';

const MAX_STORE_CALLS_PER_STEP = 2000;

/** Plays steps against the real guard, up to the first violation. A `narrated` log also holds each step in words. */
export async function play(
  target: FuzzTarget,
  steps: readonly TrialStep[],
  narrated = false,
): Promise<{ log: AuditedLog; played: number }> {
  const log = new AuditedLog();
  const trial = new Trial({
    target,
    log,
    service: new Service(log),
    grants: 0,
    ruleCommands: 0,
    amended: new Set(),
    storeCallsLeft: 0,
  });
  let played = 0;
  for (const step of steps) {
    if (log.violation) break;
    if (narrated) log.record({ type: 'fuzz.stepped', data: { text: `step ${played + 1}: ${inWords(target, step)}` } });
    await trial.take(step);
    played++;
  }
  trial.end();
  return { log, played };
}

class Trial {
  readonly #world: TrialWorld;
  readonly #processes: GuardProcess[] = [];

  constructor(world: TrialWorld) {
    this.#world = world;
  }

  async take(step: TrialStep): Promise<void> {
    const world = this.#world;
    world.storeCallsLeft = MAX_STORE_CALLS_PER_STEP;
    try {
      if (step.do === 'race') await this.#race(step.actions, step.order);
      else if (step.do === 'finish') await this.#finish(step);
      else if (step.do === 'restart') {
        const index = step.process ?? 0;
        const running = this.#processes[index];
        if (running) running.killed = true;
        this.#processes[index] = await startProcess(world, step.change, step.checkpoints);
      } else await this.#actAlone(step, await this.#process(step.process));
    } catch (error) {
      this.#noteError(error);
    }
    world.log.observe({ kind: 'grants', given: world.grants, ruleCommands: world.ruleCommands });
  }

  /** Lets every run end, so that no timer is left. */
  end(): void {
    for (const process of this.#processes) if (process) process.killed = true;
    for (const { release } of this.#world.service.held) release('failure');
  }

  async #process(index = 0): Promise<GuardProcess> {
    this.#processes[index] ??= await startProcess(this.#world);
    return this.#processes[index];
  }

  #noteError = (error: unknown): undefined => {
    if (error !== OUTAGE && Object(error).cause !== OUTAGE)
      this.#world.log.observe({ kind: 'stuck', problem: `the guard threw: ${messageOf(error)}` });
  };

  /** With nothing else under way, every new event comes from this action, and can be compared with its answer. */
  async #actAlone(action: Action, process: GuardProcess): Promise<void> {
    const { log, target, service } = this.#world;
    const since = log.head.seq;
    const run = action.do === 'release' && service.held.at(action.newest ? -1 : 0);
    const revisions = 'write' in action ? service.revisions() : undefined;
    const answer = await this.#act(action, process);
    // After a person's edit, the write that ran may be on another resource than the one that was called.
    const { ranOn } = process.plan;
    if (revisions && ranOn !== undefined) log.observe({ kind: 'ran', since, revision: revisions.get(ranOn) ?? 0 });
    if (run) log.observe({ kind: 'released', since, began: run.began });
    const isCall = action.do === 'call' || action.do === 'execute' || action.do === 'run late';
    if (isCall && this.#world.amended.has(pick(target.writes, action.write))) return;
    for (const seen of observationsOf(target, action, { since, answer, ran: !!process.plan.ran })) log.observe(seen);
  }

  /** fast-check's scheduler picks which process reaches the store next. */
  async #race(actions: Action[], order: number): Promise<void> {
    const processes = [await this.#process(0), await this.#process(1)];
    const scheduler = pick(fc.sample(fc.scheduler(), { seed: order, numRuns: 1 }), 0);
    this.#world.scheduler = scheduler;
    const racing = actions.map((action, index) => this.#act(action, pick(processes, index)).catch(this.#noteError));
    await scheduler.waitFor(Promise.all(racing));
    this.#world.scheduler = undefined;
  }

  /** Ends once the guard has answered or, where a tool keeps running, has nothing left to do. */
  async #act(action: Action, process: GuardProcess): Promise<GuardAnswer> {
    const { log, service } = this.#world;
    const plan: GuardProcess['plan'] =
      action.do === 'call' ? { ...action } : { fault: 'fault' in action ? action.fault : 'ok' };
    process.plan = plan;
    switch (action.do) {
      case 'jump':
        log.now += action.ms;
        return;
      case 'restore':
        return restoreBackup(this.#world, action, process);
      case 'release': {
        const run = action.newest ? service.held.pop() : service.held.shift();
        run?.release(action.ending ?? 'ok');
        return run && idle(undefined);
      }
      case 'check':
      case 'enable':
      case 'stay':
      case 'go live':
      case 'decline':
      case 'reset tool':
      case 'disable':
      case 'reset':
        return actOnGate(this.#world, action, process);
      case 'set rules':
      case 'reset rule':
        return actOnRules(this.#world, action, process);
      default: {
        const answering = actOnWrite(this.#world, action, process).catch(this.#noteError);
        const mayHang = plan.fault === 'held' || plan.reconcile === 'held';
        const answer = await (mayHang ? Promise.race([answering, idle(undefined)]) : answering);
        plan.outage = undefined;
        return answer;
      }
    }
  }

  async #finish(step: Extract<TrialStep, { do: 'finish' }>): Promise<void> {
    const process = await this.#process();
    while (this.#world.service.held.length > 0) await this.#act({ do: 'release' }, process);
    const problem = await finish(this.#world, process, step);
    if (problem) this.#world.log.observe({ kind: 'stuck', problem });
  }
}
