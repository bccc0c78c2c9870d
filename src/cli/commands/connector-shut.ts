import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../../../events/errors.ts';
import { conversationStream } from '../../../events/streams.ts';
import { entryOf, readConfig } from '../../connectors/config.ts';
import { openConnector } from '../../connectors/connector.ts';
import { personOf } from '../approver.ts';
import { toolsOf } from '../connector/invocation.ts';
import { EXIT } from '../exit.ts';
import { usualConfig } from '../format-command.ts';
import { print, printJson, visible } from '../output.ts';
import { type CommonOptions, live, withStore } from '../store.ts';

/**
 * Runs disable or reset. Neither starts a server. If the store knows the connector, the config file is not even read.
 */
export default function shut(
  name: string,
  options: CommonOptions & { config?: string; by?: string; tools?: string },
  command: Command,
) {
  return withStore(live(options), true, async (store) => {
    const stream = conversationStream(name);
    const isKnown = (await store.streams(stream)).some((known) => known.stream === stream);
    if (!isKnown) {
      const file = options.config ?? usualConfig();
      if (!options.config && !existsSync(file))
        throw new InputError(`The store has no connector "${name}". Check the name and --store.`);
      entryOf(await readConfig(file), name);
    }
    const { gate } = await openConnector({ store, conversation: name, tools: [] });
    const disabling = command.name() === 'disable';
    const tools = options.tools === undefined ? undefined : toolsOf(options);
    const by = personOf(options);
    const decided = await (tools ? gate.resetTools({ by, tools }) : gate[disabling ? 'disable' : 'reset']({ by }));
    if (!decided.ok) throw new InputError(decided.message);
    const state = disabling ? 'disabled: no write starts' : 'in dry run: no write is sent';
    if (options.json) printJson({ ok: true, name, state: (await gate.status()).state });
    else if (tools)
      print(visible(`Back in dry run: ${tools.join(', ')} of ${name}. Its other tools stay as they are.`));
    else print(`${visible(name)} is ${state}${isKnown ? ', in running proxies too' : ''}.`);
    if (!isKnown)
      console.error(`No proxy has used ${visible(name)} with this store. If one is running, check --store.`);
    return EXIT.ok;
  });
}
