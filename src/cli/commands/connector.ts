import type { Command } from 'commander';
import { MEMORY } from '../../../events/stores/memory-store.ts';
import { entryOf, readConfig } from '../../connectors/config.ts';
import { GuardedConnector } from '../../connectors/mcp/guarded-connector.ts';
import { check } from '../connector/check.ts';
import { enable } from '../connector/enable.ts';
import type { ConnectorOptions, Invocation } from '../connector/invocation.ts';
import { reopen } from '../connector/reopen.ts';
import { status, statusOfAll } from '../connector/status.ts';
import { commandFormatter, usualConfig } from '../format-command.ts';
import { live, storeExists, withStore } from '../store.ts';

const VERBS: Record<string, (invocation: Invocation) => Promise<number>> = { status, check, enable, reopen };

/**
 * Runs `connector status`, `check`, `enable` or `reopen`. These are the subcommands that need the connector's tools.
 */
export default async function connector(...given: unknown[]): Promise<number> {
  // Commander passes the command last.
  const command = given.at(-1) as Command;
  const [name, id = ''] = command.args;
  const options = command.opts<ConnectorOptions>();
  const config = await readConfig(options.config ?? usualConfig());
  const entries = name === undefined ? config.entries : [entryOf(config, name)];
  const formatCommand = commandFormatter(options, config.file);
  // Asking for the status makes no store. An empty one in memory gives the same answer.
  const needsStore = command.name() !== 'status' || storeExists(live(options));
  return withStore(needsStore ? live(options) : { store: MEMORY }, true, async (store) => {
    const all = entries.map((entry) => ({ guarded: new GuardedConnector(entry, store), options, formatCommand, id }));
    const [first] = all;
    const running = name === undefined || !first ? statusOfAll(all, options) : (VERBS[command.name()] ?? status)(first);
    return running.finally(() => Promise.all(all.map(({ guarded }) => guarded.close())));
  });
}
