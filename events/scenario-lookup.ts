// A run stores each scenario once, in its `run.planned` event. The first event of each episode refers to it.

import { z } from 'zod';
import { LogError } from './errors.ts';
import type { UncheckedEvent } from './event.ts';
import { isObject } from './json.ts';
import type { Recording } from './recording.ts';
import { parseRow, referenceTo, type ScenarioReference } from './row.ts';
import type { Row } from './stores/store.ts';
import { runOfEpisode, runStream } from './streams.ts';

const scenarioReference = z.strictObject({ seq: z.int().positive(), digest: z.string() });

/** Whether an event is stored with `planned` in place of `scenario`. In format 1, each episode held its own copy. */
export const refersToScenario = (event: UncheckedEvent): event is UncheckedEvent & { data: { planned: unknown } } =>
  event.type === 'episode.started' && isObject(event.data) && 'planned' in event.data;

/** Where the scenario is stored that a row refers to. What is wrong with a damaged row is for the reader to say. */
export function plannedPlaceOf(row: Row): { stream: string; seq: number } | undefined {
  const runId = row.type === 'episode.started' ? runOfEpisode(row.stream) : undefined;
  if (runId === undefined) return undefined;
  try {
    const event = parseRow(row);
    const reference = refersToScenario(event) ? scenarioReference.safeParse(event.data.planned).data : undefined;
    return reference && { stream: runStream(runId), seq: reference.seq };
  } catch (error) {
    if (!(error instanceof LogError)) throw error;
  }
}

/** Puts scenarios back into the events that refer to them. It keeps only the last one, which the repeats of it share. */
export class ScenarioLookup {
  readonly #recording: Recording;
  #last?: { key: string; scenario: unknown };

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  async fillIn(event: UncheckedEvent & { data: { planned: unknown } }): Promise<UncheckedEvent> {
    const { planned, ...data } = event.data;
    const reference = scenarioReference.safeParse(planned).data;
    const runId = runOfEpisode(event.stream);
    if (!reference || runId === undefined) throw new LogError(event, 'it does not say where its scenario is stored');
    const key = `${runId} ${reference.seq} ${reference.digest}`;
    if (this.#last?.key !== key) this.#last = { key, scenario: await this.#load(event, runStream(runId), reference) };
    return { ...event, data: { ...data, scenario: this.#last.scenario } };
  }

  async #load(event: UncheckedEvent, stream: string, reference: ScenarioReference): Promise<unknown> {
    const row = await this.#recording.plannedAt(stream, reference.seq);
    const subject = `its scenario, event ${reference.seq} of ${stream},`;
    if (!row) throw new LogError(event, `${subject} is missing`);
    if (referenceTo(row).digest !== reference.digest) throw new LogError(event, `${subject} was changed`);
    const { data } = parseRow(row);
    return isObject(data) ? data.scenario : undefined;
  }
}
