import { randomBytes } from 'node:crypto';
import { LogError, StoreError } from '../../events/errors.ts';
import { type Event, type Fact, placed } from '../../events/event.ts';
import { groupBy } from '../../events/group.ts';
import { requireRun } from '../../events/list-runs.ts';
import { Log } from '../../events/log.ts';
import { memo } from '../../events/memo.ts';
import { oneAtATime } from '../../events/one-at-a-time.ts';
import { plannedAt } from '../../events/recording.ts';
import { referenceTo, type ScenarioReference } from '../../events/row.ts';
import type { RunSettings } from '../../events/run-events.ts';
import type { Scenario } from '../../events/scenario.ts';
import { FORMAT, type Store } from '../../events/stores/store.ts';
import { RUNS, runStream } from '../../events/streams.ts';
import { SCENARIO_VERSION } from '../../events/upcast-scenario.ts';
import { climbOf } from '../../snapshots/ladder.ts';
import { applyToRun, type Run } from '../../snapshots/run.ts';
import { markCountsOf } from '../reports/marks.ts';
import { type Report, reportOf, totalsOf } from '../reports/report.ts';

/** Thrown when another process has resumed the run. This process can no longer append, and must stop. */
export class TakenOverError extends StoreError {
  constructor(runId: string) {
    super(`Another process has taken run ${runId} over, so this one stopped. Nothing is lost.`);
  }
}

/** The fact that a scenario is to be played `repeat` times. */
export const planFact = (scenario: Scenario, repeat: number, adaptive?: true): Fact => ({
  type: 'run.planned',
  data: { scenario, scenarioVersion: SCENARIO_VERSION, repeat, adaptive },
});

/** The facts that plan a run's episodes again, in a new run. A scenario of `newer` replaces the one with its id. */
export const planAgain = ({ plan }: Run, newer?: ReadonlyMap<string, Scenario>): Fact[] =>
  [...groupBy(plan, ({ scenario }) => scenario.id)].map(([id, repeats]) =>
    planFact(newer?.get(id) ?? repeats[0].scenario, repeats.length, repeats[0].adaptive),
  );

/** The fact that a run is over. It holds the run's counts, so that a list of runs needs no other event. */
export function completedFact(run: Run): Fact {
  const results = [...run.results.values()];
  const { passed, failed, errored } = totalsOf(results.filter(({ adaptive }) => !adaptive));
  return { type: 'run.completed', data: { passed, failed, errored, marks: markCountsOf(results), ...climbOf(run) } };
}

/** A run's stream, and its fold. */
export class RunLog {
  readonly log: Log;
  #run?: Run;
  readonly #inTurn = oneAtATime();

  private constructor(store: Store, runId: string) {
    this.log = new Log(store, runStream(runId));
  }

  /** The run and its plan are one append, so that a run is never there without its scenarios. */
  static async start(store: Store, settings: RunSettings, plan: Fact[]): Promise<RunLog> {
    const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    const started = new RunLog(store, `${stamp}-${randomBytes(3).toString('hex')}`);
    await started.record([{ type: 'run.started', data: { format: FORMAT, ...settings } }, ...plan]);
    return started;
  }

  /** `name` is a run's id, or `latest`. */
  static async open(store: Store, name: string): Promise<RunLog> {
    const opened = new RunLog(store, (await requireRun(store, name)).slice(RUNS.length));
    await opened.pull();
    return opened;
  }

  get run(): Run {
    if (!this.#run) throw new Error('The run has not started.');
    return this.#run;
  }

  #apply = (event: Event) => {
    this.#run = applyToRun(this.#run, event);
  };

  pull(): Promise<void> {
    return this.log.pull(this.#apply);
  }

  async #append(facts: Fact[]): Promise<boolean> {
    const { stream, head } = this.log;
    const events = facts.map((fact, index) => placed(fact, stream, head.seq + index + 1, Date.now()));
    if (!(await this.log.append(events))) return false;
    events.forEach(this.#apply);
    return true;
  }

  record(facts: Fact[]): Promise<void> {
    return this.#inTurn(async () => {
      if (!(await this.#append(facts))) throw new TakenOverError(this.log.stream.slice(RUNS.length));
    });
  }

  /** How episodes refer to the scenario that was planned at a position. Each digest is worked out once. */
  readonly scenarioReference = memo(async (seq: number): Promise<ScenarioReference> => {
    const { store, stream } = this.log;
    const row = await plannedAt(store, stream, seq);
    if (!row) throw new LogError({ stream, seq }, 'it is missing');
    return referenceTo(row);
  });

  /** Throws if another process has taken the run over. */
  async assertOwner(): Promise<void> {
    await this.#inTurn(async () => {
      const { store, stream, head } = this.log;
      if ((await store.read(stream, head.seq, 1)).length > 0) throw new TakenOverError(this.run.id);
    });
  }

  /** Claims the run, so that the next append of any earlier process fails. Returns false if the run has completed. */
  async takeOver(): Promise<boolean> {
    for (; this.run.status !== 'completed'; await this.pull()) {
      if (await this.#append([{ type: 'run.resumed', data: {} }])) return true;
    }
    return false;
  }

  report(): Report {
    return reportOf(this.run, this.log.head.hash);
  }
}
