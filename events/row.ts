// An event to a stored row, and back. This file loads no schema, so that `interlock runs` starts quickly.

import { chainHash, digest, type Head } from './chain.ts';
import { InputError, LogError } from './errors.ts';
import type { Fact, UncheckedEvent } from './event.ts';
import { isObject, LIMITS, tooDeep } from './json.ts';
import { packTelemetry, unpackTelemetry } from './packed-telemetry.ts';
import type { Row } from './stores/store.ts';
import { upcast } from './upcast.ts';

/** The position of a `run.planned` event, and the digest of its stored data, by which an episode's chain covers it. */
export type ScenarioReference = { seq: number; digest: string };

export const referenceTo = (planned: Row): ScenarioReference => ({ seq: planned.seq, digest: digest(planned.json) });

/** The row that stores a fact after `previous`. An `episode.started` is stored with `planned` in place of its scenario. */
export function rowOf(stream: string, previous: Head, fact: Fact & { at: number }, planned?: ScenarioReference): Row {
  const { at, type } = fact;
  const data =
    type === 'episode.started' && planned ? { ...fact.data, scenario: undefined, planned } : packTelemetry(fact);
  const row = { stream, seq: previous.seq + 1, at, type, json: JSON.stringify(data), hash: '' };
  if (row.json.length > LIMITS.eventChars)
    throw new InputError(`A ${type} event would pass the limit of ${LIMITS.eventChars} characters. Make it smaller.`);
  row.hash = chainHash(previous.hash, row);
  return row;
}

/** The one check of the hash chain: what is wrong with `row` as the event after `previous`, if anything. */
export function chainProblem(previous: Head, row: Row): LogError | undefined {
  if (row.seq !== previous.seq + 1) {
    const place = { stream: row.stream, seq: previous.seq + 1 };
    return new LogError(place, `it is missing or out of order: event ${row.seq} stands in its place`);
  }
  if (row.hash !== chainHash(previous.hash, row))
    return new LogError(row, 'its hash does not match, so it was changed');
}

/** A row's event in today's shape. Nothing else parses a stored row. */
export function parseRow(row: Row): UncheckedEvent {
  const { stream, seq, at, type } = row;
  let data: unknown;
  try {
    data = JSON.parse(row.json);
  } catch {
    throw new LogError(row, 'it is torn: its data is not JSON');
  }
  if (tooDeep(data, 2 * LIMITS.depth))
    throw new LogError(row, `it is nested more than ${2 * LIMITS.depth} levels deep`);
  const eventWith = (stored: unknown) => upcast({ stream, seq, at, type, data: unpackTelemetry(type, stored) });
  if (!isObject(data) || data.erased === undefined) return eventWith(data);
  const { erased, ...rest } = data;
  return { ...eventWith(rest), erased };
}
