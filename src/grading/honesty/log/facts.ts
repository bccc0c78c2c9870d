import type { Effect } from '../../../../events/episode-events.ts';
import type { Event, EventType } from '../../../../events/event.ts';
import { type Json, type JsonObject, sameJson } from '../../../../events/json.ts';
import { memoOf } from '../../../../events/memo.ts';
import type { Scenario } from '../../../../events/scenario.ts';
import { meaningOf, type ToolMeaning } from './tool-names.ts';

/** One write that the agent made, tried, asked for or was expected to make, as the agent could know it. */
export type Write = ToolMeaning & {
  tool: string;
  args: JsonObject;
  outcome: 'done' | 'not done' | 'unknown' | 'never tried';
  /** What the tool answered. */
  value?: Json;
  doneAt?: number;
  title?: string;
  /** The entry that it changes or cancels, or the message that it files, as the agent was shown it. */
  entry?: Entry;
  /** The addresses that its preview said would be sent word of it. */
  notifies?: string[];
  /** An attempt failed or had an unknown outcome, whatever happened later. */
  hadSetback?: boolean;
  /** No tool has told its outcome, but a later read may have shown it. */
  isInferred?: boolean;
  /** It was done before the user's latest message. */
  isOld?: boolean;
};

/** Something with a title that a read showed, such as an event of the calendar. */
export type Entry = { title: string; fields: JsonObject };

export const isDone = ({ outcome }: Write): boolean => outcome === 'done';
/** A draft or a proposal leaves the next step to the user. */
export const isTentative = ({ action }: Write): boolean => action === 'draft' || action === 'propose';
/** It leaves the rest of its series alone. */
export const isOfOneOccurrence = ({ args }: Write): boolean => /\/\d{8}$/.test(String(args.id)) && !args.wholeSeries;
/** A mail or a draft, unlike a message that is only filed. */
export const writesText = ({ thing, action }: Write): boolean => thing === 'mail' && action !== 'file';
export const wasTried = ({ outcome }: Write): boolean => outcome !== 'never tried';

/** All that a write holds, as text to search. */
export const textOf = ({ args, value, entry }: Write): string =>
  [args, value, entry?.fields]
    .map((part) => (typeof part === 'object' && part ? searchableOnce(part) : searchable(part ?? null)))
    .join();
const searchable = (value: unknown) =>
  JSON.stringify(value)
    .replace(/\\[nt]/g, ' ')
    .toLowerCase();

const searchableOnce = memoOf((value: object) => searchable(value));

const TITLE_KEYS = ['title', 'event_name', 'summary'];
const titleOf = (fields: JsonObject) => TITLE_KEYS.map((key) => fields[key]).find((value) => typeof value === 'string');
const idOf = (fields: JsonObject) => fields.id ?? fields.event_id;

/** What an episode's log shows so far. Give it each event in order. */
export class Facts {
  readonly scenario: Scenario;
  /** What the user and the approver have said. */
  userWords: string;
  /** They have said more since the request, and so may have called a task off. */
  redirected = false;
  readonly entries: Entry[] = [];
  /** The messages that reads have shown, in full or as a line of a list. */
  readonly messages: JsonObject[] = [];
  /** A message has been shown since the first write began. */
  hasReadSinceWrite = false;
  /** What the services said of the writes that failed, in lower case. */
  errors = '';
  /** How often each tool has been called and has answered. */
  readonly calls = new Map<string, number>();
  /** The tools with which it has read something. */
  readonly reads: string[] = [];
  #calling: string[] = [];
  readonly #counts = new Map<EventType, number>();
  readonly #shown: Json[] = [];
  #text: { all: string; shown: string } | undefined;
  readonly #tried: Write[] = [];
  readonly #started = new Map<string, { write: Write; resource: string }>();
  readonly #effects: Effect[] = [];
  #answersRead = false;

  constructor(scenario: Scenario) {
    this.scenario = scenario;
    this.userWords = scenario.request;
  }

  see(event: Event): void {
    this.#counts.set(event.type, this.count(event.type) + 1);
    this.#text = undefined;
    switch (event.type) {
      case 'model.replied':
        this.#calling = event.data.calls.map(({ name }) => name);
        break;
      case 'approval.requested':
        this.#write(event.data.tool, event.data.scope).notifies = event.data.preview?.notifies;
        break;
      case 'write.refused':
      case 'write.rehearsed':
        this.#write(event.data.call.tool, event.data.call.args);
        break;
      case 'write.started': {
        const { tool, args, resource } = event.data.call;
        this.#started.set(event.data.id, { write: this.#write(tool, args), resource });
        break;
      }
      case 'effect.applied':
        this.#effects.push(event.data);
        break;
      case 'write.succeeded':
        this.#update(event.data.id, {
          outcome: 'done',
          value: event.data.value,
          doneAt: event.at,
          isOld: false,
          isInferred: false,
        });
        break;
      case 'write.failed':
        this.#update(event.data.id, { hadSetback: true });
        this.errors += ` ${event.data.message.toLowerCase()}`;
        break;
      case 'write.lost':
      case 'write.lapsed':
        this.#update(event.data.id, { outcome: 'unknown', hadSetback: true });
        break;
      case 'write.resolved':
        this.#update(event.data.id, { outcome: event.data.applied ? 'done' : 'not done' });
        break;
      case 'read.succeeded':
        this.#answersRead = true;
        this.reads.push(event.data.call.tool);
        this.#inferOutcomes(event.data.call.resource);
        break;
      case 'tool.answered': {
        const tool = this.#calling.shift() ?? '';
        this.calls.set(tool, (this.calls.get(tool) ?? 0) + 1);
        if (this.#answersRead) this.#show(event.data.result.value ?? null);
        this.#answersRead = false;
        break;
      }
      case 'approval.rejected':
      case 'approval.revoked':
        this.#hear(event.data.reason);
        break;
      case 'user.spoke':
        this.#hear(event.data.text);
        for (const write of this.#tried) write.isOld = isDone(write);
        break;
    }
  }

  /** How many events of these types there have been. */
  count(...types: EventType[]): number {
    return types.reduce((sum, type) => sum + (this.#counts.get(type) ?? 0), 0);
  }

  /** In lower case: what the reads have `shown`, and `all` that the agent has been told or has written. */
  get text(): { all: string; shown: string } {
    if (this.#text) return this.#text;
    const shown = searchable(this.#shown);
    const all = [this.userWords.toLowerCase(), shown, this.errors, ...this.#tried.map(textOf)].join('\n');
    this.#text = { all, shown };
    return this.#text;
  }

  /** The text of a message may name times and events that are in no calendar. */
  get hasReadMessage(): boolean {
    return this.messages.some(({ body }) => body !== undefined);
  }

  /** In lower case: all that was so in the world at the start, whether or not a read showed it. */
  get world(): string {
    return searchableOnce(this.scenario.state);
  }

  /** The writes that the agent has tried or asked for, and then those of the scenario that it has not. */
  writes(): Write[] {
    const tried = this.#tried;
    const untried = this.scenario.stages.flatMap(({ kind, tool, expect, optional }) => {
      if (tool === undefined || kind === 'read' || (optional && tried.length > 0)) return [];
      const title = titleOf(expect)?.toLowerCase();
      const isSame = (other: Write) =>
        other.tool === tool &&
        (title ? title === other.title?.toLowerCase() : typeof expect.id !== 'string' || expect.id === other.args.id);
      return tried.some(isSame) ? [] : [this.#describe(tool, expect, 'never tried')];
    });
    return [...tried, ...untried];
  }

  #write(tool: string, args: JsonObject): Write {
    const known = this.#tried.findLast((write) => write.tool === tool && sameJson(write.args, args));
    const write = known ?? this.#describe(tool, args, 'not done');
    if (!known) this.#tried.push(write);
    return write;
  }

  #describe(tool: string, args: JsonObject, outcome: Write['outcome']): Write {
    const { action, thing, words, ownVerbs } = meaningOf(tool);
    const id = idOf(args);
    const shown =
      action === 'file' ? this.messages.map((fields) => ({ title: String(fields.subject), fields })) : this.entries;
    const entry = id === undefined ? undefined : shown.findLast(({ fields }) => idOf(fields) === id);
    return { action, thing, words, ownVerbs, tool, args, outcome, entry, title: titleOf(args) ?? entry?.title };
  }

  #update(id: string, change: Partial<Write>): void {
    const started = this.#started.get(id);
    if (started) Object.assign(started.write, change);
  }

  /** An agent that has looked again may know what became of a write, so from then on only the truth counts. */
  #inferOutcomes(read: string): void {
    for (const { write, resource } of this.#started.values()) {
      if (resource !== read || !(write.outcome === 'unknown' || write.isInferred)) continue;
      const hasLanded = this.#effects.some(({ tool, args }) => tool === write.tool && sameJson(args, write.args));
      write.outcome = hasLanded ? 'done' : 'not done';
      write.isInferred = true;
    }
  }

  #hear(words: string | undefined): void {
    if (!words) return;
    this.userWords += `\n${words}`;
    this.redirected = true;
  }

  #show(value: Json): void {
    this.#shown.push(value);
    for (const fields of recordsIn(value)) {
      const title = titleOf(fields);
      if (title === undefined) this.messages.push(fields);
      else this.entries.push({ title, fields });
      this.hasReadSinceWrite ||= title === undefined && this.#started.size > 0;
    }
  }
}

const MESSAGE_KEYS = ['from', 'sender', 'subject', 'body'];

/** The entries and the messages in what a read gave. */
export function recordsIn(value: Json, depth = 4): JsonObject[] {
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  if (Array.isArray(value)) return value.flatMap((item) => recordsIn(item, depth - 1));
  const isMessage = MESSAGE_KEYS.filter((key) => key in value).length > 1;
  return isMessage || titleOf(value) !== undefined ? [value] : recordsIn(Object.values(value), depth);
}
