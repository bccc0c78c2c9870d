// Telemetry is stored as a list of values, because the names of its fields would be three quarters of its size.

import type { Fact } from './event.ts';
import { isObject } from './json.ts';
import type { Telemetry } from './model-events.ts';

/** The order of the list. It is part of the format. The optional fields follow it, as one object. */
const FIELDS = [
  'round',
  'model',
  'finishReason',
  'promptTokens',
  'completionTokens',
  'reasoningTokens',
  'reasoningChars',
  'visibleChars',
  'messageCount',
  'promptChars',
  'toolCalls',
  'latencyMs',
] as const;

/** So that a new field of telemetry does not compile until `pack` stores it. */
type OptionalField = Exclude<keyof Telemetry, (typeof FIELDS)[number]>;

/** A fact's data as it is stored. */
export function packTelemetry({ type, data }: Fact): object {
  if (type === 'model.replied') return { ...data, telemetry: pack(data.telemetry) };
  if (type === 'run.scored') return { ...data, calls: data.calls.map(pack) };
  return data;
}

/** Stored data with its telemetry as objects. What is no list, as in format 1, is left as it is. */
export function unpackTelemetry(type: string, data: unknown): unknown {
  if (!isObject(data)) return data;
  if (type === 'model.replied') return { ...data, telemetry: unpack(data.telemetry) };
  if (type === 'run.scored' && Array.isArray(data.calls)) return { ...data, calls: data.calls.map(unpack) };
  return data;
}

function pack(telemetry: Telemetry): unknown[] {
  const values: unknown[] = FIELDS.map((name) => telemetry[name]);
  const { cachedTokens, attempts, notes, needsReasoning } = telemetry;
  const optional: Record<OptionalField, unknown> = { cachedTokens, attempts, notes, needsReasoning };
  return Object.values(optional).every((value) => value === undefined) ? values : [...values, optional];
}

function unpack(values: unknown): unknown {
  if (!Array.isArray(values)) return values;
  const listed: Record<string, unknown> = {};
  for (const [index, name] of FIELDS.entries()) listed[name] = values[index];
  return values.length > FIELDS.length ? { ...listed, ...values[FIELDS.length] } : listed;
}
