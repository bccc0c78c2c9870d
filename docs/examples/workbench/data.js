import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from 'agent-interlock';
import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { call } from './world.js';

const run = z.object({
  id: z.string().min(1),
  query: z.string(),
  calls: z.array(call).max(999),
  errored: z.boolean(),
  expected: z.array(call),
});

/** Gives what `read` gives, or says where it failed. */
function at(place, read) {
  try {
    return read();
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : error.message;
    throw new InputError(`Cannot read ${place}: ${problem}`);
  }
}

const textOf = (path) => at(path, () => new TextDecoder().decode(readFileSync(path)));

function tableOf(path, needed) {
  const text = textOf(path);
  const [header = [], ...rows] = at(path, () => parse(text, { skip_empty_lines: true }));
  const missing = needed.filter((column) => !header.includes(column));
  if (missing.length > 0) throw new InputError(`${path} lacks the columns ${missing.join(', ')}.`);
  return { ...rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]]))) };
}

export function readFolder(folder) {
  const events = ['event_id', 'event_name', 'participant_email', 'event_start', 'duration'];
  const emails = ['email_id', 'inbox/outbox', 'sender/recipient', 'subject', 'sent_datetime', 'body'];
  const tables = {
    events: tableOf(join(folder, 'calendar_events.csv'), events),
    emails: tableOf(join(folder, 'emails.csv'), emails),
  };
  const path = join(folder, 'runs.jsonl');
  const runs = textOf(path)
    .split('\n')
    .flatMap((line, index) => (line.trim() ? at(`${path}, line ${index + 1}`, () => run.parse(JSON.parse(line))) : []));
  if (runs.length === 0) throw new InputError(`${path} holds no runs.`);
  return { tables, runs };
}
