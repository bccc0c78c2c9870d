import type { UncheckedEvent, Upcast, Upcasts } from './event.ts';
import { isObject } from './json.ts';
import { FORMAT } from './stores/store.ts';
import { guardUpcasts } from './upcast-guard.ts';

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

const upcasts: Upcasts = {
  'export.made': withFormat,
  'conversation.opened': withFormat,
  'run.started': withProtocol,
  'episode.started': withProtocol,
};

const UPCASTS = new Map(Object.entries({ ...upcasts, ...guardUpcasts }));
