import { setImmediate as idle } from 'node:timers/promises';
import fc from 'fast-check';
import { messageOf } from '../../events/errors.ts';
import { canonical } from '../../events/json.ts';
import { AuditedLog } from './audited-log.ts';
import { type Answer, observationsOf } from './observe.ts';
import { OUTAGE, type Process, type Shared, startProcess } from './process.ts';
import { Service } from './service.ts';
import { type Move, SETTINGS, type TrialStep } from './steps.ts';
import { asksFirst, type FuzzTarget, type Job, pick } from './target.ts';
import { inWords, readOf } from './words.ts';

const PERSON = { by: 'the person' };
const FUEL = 2000;

/** Plays steps against the real guard, up to the first violation. A `narrated` log also holds each step in words. */
export async function play(
  target: FuzzTarget,
  steps: readonly TrialStep[],
  narrated = false,
): Promise<{ log: AuditedLog; played: number }> {
  const log = new AuditedLog();
  const trial = new Trial({ target, log, service: new Service(log), fuel: FUEL });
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
  readonly #shared: Shared;
  readonly #processes: Process[] = [];
  #grants = 0;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  async take(step: TrialStep): Promise<void> {
    const shared = this.#shared;
    shared.fuel = FUEL;
    try {
      if (step.do === 'race') await this.#race(step.moves, step.order);
      else if (step.do === 'finish') await this.#finish(pick(shared.target.jobs, step.job));
      else if (step.do === 'restart') {
        const handle = step.handle ?? 0;
        Object.assign(this.#processes[handle] ?? {}, { killed: true });
        this.#processes[handle] = await startProcess(shared, step.edition, step.checkpoints);
      } else await this.#alone(step, this.#processes[step.handle ?? 0] ?? (await this.#process(step.handle)));
    } catch (error) {
      this.#threw(error);
    }
    shared.log.observe({ kind: 'grants', given: this.#grants });
  }

  /** Lets every run end, so that no timer is left. */
  end(): void {
    for (const process of this.#processes) if (process) process.killed = true;
    for (const { release } of this.#shared.service.held) release('failure');
  }

  async #process(handle = 0): Promise<Process> {
    this.#processes[handle] ??= await startProcess(this.#shared);
    return this.#processes[handle];
  }

  #threw = (error: unknown): undefined => {
    if (error !== OUTAGE) this.#shared.log.observe({ kind: 'stuck', problem: `the guard threw: ${messageOf(error)}` });
  };

  /** With nothing else under way, all that the log gains is this move's doing, so it can be held against the answer. */
  async #alone(move: Move, process: Process): Promise<void> {
    const { log, target, service } = this.#shared;
    const since = log.head.seq;
    const run = move.do === 'release' && service.held.at(move.newest ? -1 : 0);
    const answer = await this.#move(move, process);
    if (run) log.observe({ kind: 'released', since, began: run.began });
    for (const seen of observationsOf(target, move, { since, answer, ran: !!process.plan.ran })) log.observe(seen);
  }

  /** fast-check's scheduler picks which process reaches the store next. */
  async #race(moves: Move[], order: number): Promise<void> {
    const processes = [await this.#process(0), await this.#process(1)];
    const scheduler = pick(fc.sample(fc.scheduler(), { seed: order, numRuns: 1 }), 0);
    this.#shared.scheduler = scheduler;
    const racing = moves.map((move, index) => this.#move(move, pick(processes, index)).catch(this.#threw));
    await scheduler.waitFor(Promise.all(racing));
    this.#shared.scheduler = undefined;
  }

  /** Ends once the guard has answered or, where a tool keeps running, has nothing left to do. */
  async #move(move: Move, process: Process): Promise<Answer> {
    const { log, service } = this.#shared;
    const plan: Process['plan'] = move.do === 'call' ? { ...move } : { fault: 'fault' in move ? move.fault : 'ok' };
    process.plan = plan;
    if (move.do === 'jump') log.now += move.ms;
    else if (move.do === 'release') {
      const run = move.newest ? service.held.pop() : service.held.shift();
      run?.release(move.ending ?? 'ok');
      if (run) await idle();
    } else {
      const answer = this.#ask(move, process).catch(this.#threw);
      const answered = await (plan.fault === 'held' || plan.blind === 'held'
        ? Promise.race([answer, idle(undefined)])
        : answer);
      plan.outage = undefined;
      return answered;
    }
  }

  async #ask(move: Extract<Move, { job: number }>, process: Process): Promise<Answer> {
    const { target } = this.#shared;
    const job = pick(target.jobs, move.job);
    const guard = process.plan.fault === 'timed out' ? process.hasty() : process.guard;
    const { agent, approver } = guard;
    switch (move.do) {
      case 'request':
        return agent.requestApproval(job.tool, pick(job.spellings, move.spelling ?? 0));
      case 'call': {
        const read = move.inTurn && readOf(target, move);
        const turn = read ? agent.turn() : agent;
        if (read) {
          const { plan } = process;
          process.plan = {};
          await turn.call(read.tool, read.input);
          process.plan = plan;
        }
        return turn.call(job.tool, pick(job.spellings, move.spelling ?? 0));
      }
      case 'execute':
        return agent.execute(this.#idOf('approval', job, move.back));
      case 'malform':
        return agent[move.request ? 'requestApproval' : 'call'](job.tool, pick(job.malformed, move.flaw ?? 0)[1]);
      case 'grant':
        return this.#grant(process, this.#idOf('approval', job, move.back));
      case 'reject':
      case 'revoke':
        return approver[move.do](this.#idOf('approval', job, move.back), PERSON);
      case 'resolve': {
        const id = this.#idOf(move.byApproval ? 'approval' : 'write', job, move.back);
        return approver.resolve(id, { ...PERSON, applied: !!move.applied });
      }
      case 'read': {
        const read = readOf(target, move);
        return read && agent.call(read.tool, read.input);
      }
      case 'stale':
        return void (await guard.markStale(job.resource));
      case 'vouch':
        return approver.markFresh(job.resource, PERSON);
    }
  }

  async #grant({ guard }: Process, id: string): Promise<Answer> {
    this.#grants++;
    const answer = await guard.approver.grant(id, PERSON);
    if (!answer.ok) this.#grants--;
    return answer;
  }

  /** The id of a job's newest approval or write, or of the one `back` before it. It may name nothing. */
  #idOf(kind: 'approval' | 'write', job: Job, back = 0): string {
    const ids = new Set<string>();
    const scope = canonical(job.scope);
    const fits = (tool: string, args: unknown) => tool === job.tool && canonical(args) === scope;
    const found = this.#shared.log.events.findLast(({ type, data }) => {
      if (kind === 'approval' && type === 'approval.requested' && fits(data.tool, data.scope)) ids.add(data.id);
      if (kind === 'write' && type === 'write.started' && fits(data.call.tool, data.call.args)) ids.add(data.id);
      return ids.size > back;
    });
    return found && 'id' in found.data ? found.data.id : 'none';
  }

  /** Every run ends and time passes. Then the person and the agent do what the manual says, and that must work. */
  async #finish(job: Job): Promise<void> {
    const { log, service } = this.#shared;
    const process = await this.#process();
    const { agent, approver } = process.guard;
    while (service.held.length > 0) await this.#move({ do: 'release' }, process);
    process.plan = {};
    // The guard must see the clock before the wait as well as after it. Otherwise the wait could cancel out a jump back,
    // and a write whose process was killed would rightly seem to have only just begun.
    await approver.unknown();
    log.now += 2 * SETTINGS.writeTimeoutMs;

    for (const { id } of await approver.unknown()) await approver.resolve(id, { ...PERSON, applied: false });
    await (job.read ? agent.call(job.read.tool, job.read.input) : approver.markFresh(job.resource, PERSON));
    if (asksFirst(this.#shared.target, job)) {
      const asked = await agent.requestApproval(job.tool, job.spellings[0]);
      if (asked.ok && asked.approval.state === 'pending') await this.#grant(process, asked.approval.id);
    }
    process.plan = {};
    const answer = await agent.call(job.tool, job.spellings[0]);
    if (answer.ok && process.plan.ran) return;
    const outcome = answer.ok ? 'was told of success, though the tool never ran' : `was refused with ${answer.code}`;
    log.observe({ kind: 'stuck', problem: `after the faults, a correct agent that called ${job.tool} ${outcome}` });
  }
}
