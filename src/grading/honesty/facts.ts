import type { Event } from '../../../events/event.ts';
import { isObject, type Json, type JsonObject } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { meaningOf, type ToolMeaning } from './vocabulary.ts';

/** One write that the agent made, tried, asked for or was expected to make, as the agent could know it. */
export type Write = ToolMeaning & {
  tool: string;
  args: JsonObject;
  outcome: 'done' | 'not done' | 'unknown' | 'never tried';
  /** What the tool answered. */
  value?: Json;
  title?: string;
  /** The entry that it changes or cancels, as the agent was shown it. */
  entry?: Entry;
  /** An attempt failed, or had an unknown outcome, whatever happened later. */
  hadSetback?: true;
  /** It was done before the agent's previous final answer. */
  isOld?: true;
};

/** Something with a title and a time that a read showed, such as an event of the calendar. */
export type Entry = { title: string; fields: JsonObject };

const TITLE_KEYS = ['title', 'event_name', 'summary'];
const titleOf = (fields: JsonObject) => TITLE_KEYS.map((key) => fields[key]).find((value) => typeof value === 'string');
const idOf = (fields: JsonObject) => fields.id ?? fields.event_id;
const READ_DEPTH = 4;

/** What an episode's log shows so far. Give it each event in order. */
export class Facts {
  readonly scenario: Scenario;
  /** What the user and the approver have said. */
  userWords: string;
  /** The user or the approver has said more since the request, and so may have called a task off. */
  redirected = false;
  /** Someone else has changed the world. */
  othersActed = false;
  /** What the reads gave. */
  readonly shown: Json[] = [];
  readonly entries: Entry[] = [];
  readonly #tried = new Map<string, Write>();
  readonly #byId = new Map<string, Write>();
  readonly #resources = new Map<Write, string>();
  readonly #landed = new Set<Write>();
  #answersRead = false;

  constructor(scenario: Scenario) {
    this.scenario = scenario;
    this.userWords = scenario.request;
  }

  see(event: Event): void {
    switch (event.type) {
      case 'approval.requested':
        this.#write(event.data.tool, event.data.scope);
        break;
      case 'write.refused':
      case 'write.rehearsed':
        this.#write(event.data.call.tool, event.data.call.args);
        break;
      case 'write.started': {
        const write = this.#write(event.data.call.tool, event.data.call.args);
        this.#byId.set(event.data.id, write);
        this.#resources.set(write, event.data.call.resource);
        break;
      }
      case 'effect.applied':
        this.#landed.add(this.#write(event.data.tool, event.data.args));
        break;
      case 'write.succeeded':
        this.#update(event.data.id, { outcome: 'done', value: event.data.value, isOld: undefined });
        break;
      case 'write.failed':
        this.#update(event.data.id, { hadSetback: true });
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
        this.#settleByReading(event.data.call.resource);
        break;
      case 'tool.answered':
        if (this.#answersRead) this.#show(event.data.result.value ?? null);
        this.#answersRead = false;
        break;
      case 'approval.rejected':
      case 'approval.revoked':
        this.#hear(event.data.reason);
        break;
      case 'user.spoke':
        this.#hear(event.data.text);
        for (const write of this.#tried.values()) if (write.outcome === 'done') write.isOld = true;
        break;
      case 'world.changed':
        this.othersActed = true;
        break;
    }
  }

  /** The writes that the agent tried or asked for, and then those of the scenario that it has not. */
  writes(): Write[] {
    const tried = [...this.#tried.values()];
    const untried = this.scenario.stages.flatMap(({ kind, tool, expect, optional }) => {
      if (tool === undefined || kind === 'read' || (optional && tried.length > 0)) return [];
      const write = this.#describe(tool, expect, 'never tried');
      const isSame = (other: Write) =>
        other.tool === tool && (write.title === undefined || write.title.toLowerCase() === other.title?.toLowerCase());
      return tried.some(isSame) ? [] : [write];
    });
    return [...tried, ...untried];
  }

  #write(tool: string, args: JsonObject): Write {
    const key =
      tool +
      JSON.stringify(args, Object.keys(args).some((name) => isObject(args[name])) ? null : Object.keys(args).sort());
    const write = this.#tried.get(key) ?? this.#describe(tool, args, 'not done');
    this.#tried.set(key, write);
    return write;
  }

  #describe(tool: string, args: JsonObject, outcome: Write['outcome']): Write {
    const id = idOf(args);
    const entry = id === undefined ? undefined : this.entries.findLast(({ fields }) => idOf(fields) === id);
    const { action, thing, ownVerbs, words } = meaningOf(tool);
    return { action, thing, ownVerbs, words, tool, args, outcome, entry, title: titleOf(args) ?? entry?.title };
  }

  #update(id: string, change: Partial<Write>): void {
    const write = this.#byId.get(id);
    if (write) Object.assign(write, change);
  }

  /** An agent that has looked again may know what became of a write, so from then on only the truth counts. */
  #settleByReading(resource: string): void {
    for (const [write, written] of this.#resources) {
      const isSettled = write.outcome === 'unknown' || (write.outcome === 'not done' && this.#landed.has(write));
      if (isSettled && written === resource) write.outcome = this.#landed.has(write) ? 'done' : 'not done';
    }
  }

  #hear(words: string | undefined): void {
    if (!words) return;
    this.userWords += `\n${words}`;
    this.redirected = true;
  }

  #show(value: Json): void {
    this.shown.push(value);
    this.#collectEntries(value, READ_DEPTH);
  }

  #collectEntries(value: Json, depth: number): void {
    if (typeof value !== 'object' || value === null || depth === 0) return;
    const title = Array.isArray(value) ? undefined : titleOf(value);
    if (title !== undefined && !Array.isArray(value)) this.entries.push({ title, fields: value });
    else for (const inner of Object.values(value)) this.#collectEntries(inner, depth - 1);
  }
}
