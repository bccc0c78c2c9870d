import type { Event } from '../../../events/event.ts';
import type { WriteCall } from '../../../events/guard-events.ts';
import type { Finding } from './finding.ts';

type Scope = { tools: { tool: string; schema: string }[]; until: number };

/** Which gated tools a person has let write for real, and until when. */
export class Gate {
  #proposed?: Scope;
  #enabled?: Scope;

  note({ type, data }: Event): void {
    if (type === 'connector.scoped') this.#proposed = data;
    else if (type === 'connector.enabled') this.#enabled = this.#proposed;
    else if (type !== 'connector.checked' || data.probes.some(({ passed }) => !passed)) this.#enabled = undefined;
  }

  shut({ gated, tool, schema }: WriteCall, at: number): Finding {
    const { tools = [], until = 0 } = this.#enabled ?? {};
    if (!gated || (at < until && tools.some((each) => each.tool === tool && each.schema === schema))) return;
    return ['people decide', `${tool} started though nobody had opened its gate for it`];
  }
}
