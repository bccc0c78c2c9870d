import { Console } from 'node:console';
import { InputError } from '../../../events/errors.ts';
import { readConfig } from '../../connectors/config.ts';
import { serveProxy } from '../../connectors/mcp/serve.ts';
import { EXIT } from '../exit.ts';
import { commandFormatter } from '../format-command.ts';
import { type CommonOptions, live, withStore } from '../store.ts';

export default async function mcp(options: CommonOptions & { config?: string }): Promise<number> {
  if (!options.config)
    throw new InputError('Name the servers to guard with --config FILE. "interlock mcp setup" writes such a file.');
  // Standard output carries only the protocol, so anything that a library logs goes to standard error.
  globalThis.console = new Console(process.stderr);
  const { file, entries } = await readConfig(options.config);
  await withStore(live(options), true, (store) => serveProxy(entries, store, commandFormatter(options, file)));
  // Exit explicitly, since a server's child processes may keep its pipes open.
  process.exit(EXIT.ok);
}
