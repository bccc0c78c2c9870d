import type { Probe } from '../../events/connector-events.ts';
import type { Tool } from '../guard/tool.ts';

/** Real tools that stand behind one gate. */
export type Connector = {
  tools: readonly Tool[];
  /** For tools whose `input` depends on something that changes: the same tools, fixed as they are now, for the check. */
  fixedTools?(): readonly Tool[];
  /** Valid arguments, by tool. The check needs them for a schema from which it cannot make up its own. */
  examples?: Record<string, readonly unknown[]>;
  /** The connector's own safety probes. It throws if a probe cannot be made, as when a server is down. */
  probes?(): Promise<Probe[]>;
};
