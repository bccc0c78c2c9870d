import type { Event } from '../../../events/event.ts';
import type { JsonObject } from '../../../events/json.ts';
import { splitSubject } from '../../../machines/guard/binding.ts';
import type { Life } from '../../../snapshots/life.ts';
import { subjectOfCall } from '../../../snapshots/lives.ts';

/** With more texts than this, searching a row for each is slower than parsing it. */
const MOST_TEXTS = 100;

/** What is known of a call: the ids of its approvals and writes, and its tool and scope. */
export type CallNames = { ids: (string | undefined)[]; tool?: string; scope?: JsonObject };

export const namesOfLife = ({ approval, write, subject }: Life): CallNames => ({
  ids: [approval?.id, write?.id],
  ...splitSubject(subject),
});

/** Picks the events of a few calls out of a long log. */
export class SoughtCalls {
  /** Ids and subjects. */
  readonly #names = new Set<string>();
  /** The ids and the scopes, as stored JSON spells them. */
  readonly #texts = new Set<string>();

  constructor(calls: readonly CallNames[]) {
    for (const call of calls) this.#add(call);
  }

  /** Whether an event's stored JSON may be about one of the calls. */
  mayBeIn(json: string): boolean {
    if (this.#texts.size > MOST_TEXTS) return true;
    for (const text of this.#texts) if (json.includes(text)) return true;
    return false;
  }

  /** Whether an event is about one of the calls. If so, whatever else it names is sought from then on. */
  claim(event: Event): boolean {
    const call = namesIn(event);
    const isSought = namesOf(call).some((name) => this.#names.has(name));
    if (isSought) this.#add(call);
    return isSought;
  }

  #add(call: CallNames): void {
    for (const name of namesOf(call)) this.#names.add(name);
    for (const value of [...call.ids, call.scope]) if (value) this.#texts.add(JSON.stringify(value));
  }
}

const namesOf = ({ ids, tool, scope }: CallNames): string[] => [
  ...ids.flatMap((id) => id ?? []),
  ...(tool !== undefined && scope ? [subjectOfCall({ tool, args: scope })] : []),
];

function namesIn({ type, data }: Event): CallNames {
  switch (type) {
    case 'approval.requested':
      return { ids: [data.id, data.amends], tool: data.tool, scope: data.scope };
    case 'write.started':
      return { ids: [data.id, data.approval], tool: data.call.tool, scope: data.call.args };
    case 'write.rehearsed':
      return { ids: [data.approval], tool: data.call.tool, scope: data.call.args };
    case 'write.refused':
      return { ids: [], tool: data.call.tool, scope: data.call.args };
    case 'decision.refused':
      return { ids: [data.ruling.id] };
    default:
      return { ids: 'id' in data && typeof data.id === 'string' ? [data.id] : [] };
  }
}
