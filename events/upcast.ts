import type { UncheckedEvent, Upcast, Upcasts } from './event.ts';
import { isObject } from './json.ts';
import { FORMAT } from './stores/store.ts';
import { guardUpcasts } from './upcast-guard.ts';
import { withMarks } from './upcast-judgement.ts';
import { SCENARIO_VERSION, upcastScenario } from './upcast-scenario.ts';

/**
 * Brings a stored event to today's shape. The reader calls this after it has checked the hash of the stored bytes, and
 * before it checks the schema. An old stream can take new events, so each upcast goes by the event's own fields, and
 * leaves an event of today as it is.
 */
export function upcast(event: UncheckedEvent): UncheckedEvent {
  const change = UPCASTS.get(event.type);
  return change && isObject(event.data) ? { ...event, data: change(event.data) } : event;
}

const withFormat: Upcast = (data) => (data.format === 1 ? { ...data, format: FORMAT } : data);

/** Format 1 had only the explicit protocol. */
const withProtocol: Upcast = (data) => (data.format === 1 ? { ...withFormat(data), approvals: 'explicit' } : data);

/** Format 1 stored no version, and all its scenarios have version 1. A version that is too new is left to the schema. */
const withCurrentScenario: Upcast = (data) => {
  const { scenario, scenarioVersion = 1 } = data;
  if (!isObject(scenario) || typeof scenarioVersion !== 'number' || scenarioVersion > SCENARIO_VERSION) return data;
  return { ...data, scenario: upcastScenario(scenario, scenarioVersion), scenarioVersion: SCENARIO_VERSION };
};

/** In format 1, each episode held its own copy of its scenario. */
const withOwnScenario: Upcast = (data) =>
  data.format === 1 && isObject(data.scenario) ? { ...data, scenario: upcastScenario(data.scenario, 1) } : data;

const upcasts: Upcasts = {
  'export.made': withFormat,
  'conversation.opened': withFormat,
  'run.started': withProtocol,
  'run.planned': withCurrentScenario,
  'episode.started': (data) => withProtocol(withOwnScenario(data)),
  'episode.judged': withMarks,
  'run.scored': withMarks,
};

const UPCASTS = new Map(Object.entries({ ...upcasts, ...guardUpcasts }));
