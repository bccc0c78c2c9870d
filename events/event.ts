import { z } from 'zod';
import { connectorEvents } from './connector-events.ts';
import { episodeEvents } from './episode-events.ts';
import { LogError } from './errors.ts';
import { fuzzEvents } from './fuzz-events.ts';
import { guardEvents } from './guard-events.ts';
import { memo } from './memo.ts';
import { modelEvents } from './model-events.ts';
import { ruleEvents } from './rule-events.ts';
import { runEvents } from './run-events.ts';
import { type ErasedMark, erasedMark, upkeepEvents } from './upkeep-events.ts';

const schemas = {
  ...guardEvents,
  ...ruleEvents,
  ...connectorEvents,
  ...modelEvents,
  ...episodeEvents,
  ...runEvents,
  ...fuzzEvents,
  ...upkeepEvents,
};

export type EventType = keyof typeof schemas;
export type Data<T extends EventType> = z.infer<(typeof schemas)[T]>;

/** What happened, before it has a place in a stream. */
export type Fact<T extends EventType = EventType> = { [K in T]: { type: K; data: Data<K> } }[T];

/** A fact in its place. `at` is the clock as it was read, in milliseconds; order comes from `seq` alone. */
export type Event<T extends EventType = EventType> = Fact<T> & {
  stream: string;
  seq: number;
  at: number;
  erased?: ErasedMark;
};

/** An event as it was stored. It may have an older shape, or be damaged. */
export type UncheckedEvent = { stream: string; seq: number; at: number; type: string; data: unknown; erased?: unknown };

/** Gives an event's data in today's shape. It must not change the object that it is given. */
export type Upcast = (data: Record<string, unknown>) => Record<string, unknown>;
export type Upcasts = Partial<Record<EventType, Upcast>>;

/** Everything that an event may hold. */
export const eventSchemas = (): z.ZodType[] => [...Object.values(schemas), erasedMark];

const compiled = memo((type: EventType) => z.compile(schemas[type]));

/** Checks an event against its schema. It leaves the value untouched, so that it still hashes the same. */
export function checkEvent(event: UncheckedEvent): asserts event is Event {
  if (!Object.hasOwn(schemas, event.type)) {
    throw new LogError(event, `"${event.type}" is no known type of event. A newer Interlock may have written it`);
  }
  if (event.erased !== undefined && !erasedMark.safeParse(event.erased).success)
    throw new LogError(event, 'its mark of an erasure does not fit its schema');
  const issue = compiled(event.type as EventType).safeParse(event.data).error?.issues[0];
  if (issue)
    throw new LogError(event, `${event.type} does not fit its schema at "${issue.path.join('.')}": ${issue.message}`);
}

/** Gives a fact its place in a stream. The cast is safe, since `type` and `data` come from one fact. */
export const placed = ({ type, data }: Fact, stream: string, seq: number, at: number) =>
  ({ stream, seq, at, type, data }) as Event;
