import { Console } from 'node:console';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../../events/errors.ts';
import { readConfig } from '../../connectors/config.ts';
import { MOST_WAIT_SECONDS } from '../../connectors/config-schema.ts';
import type { DescribeApproval } from '../../connectors/mcp/chat-form.ts';
import { serveProxy } from '../../connectors/mcp/serve.ts';
import { approvalText } from '../approval-text.ts';
import { EXIT } from '../exit.ts';
import { commandFormatter } from '../format-command.ts';
import { type CommonOptions, live, withStore } from '../store.ts';
import { readDurationMs } from '../values.ts';

export default async function mcp(options: CommonOptions & { config?: string; wait?: string }): Promise<number> {
  if (!options.config)
    throw new InputError('Name the servers to guard with --config FILE. "interlock mcp setup" writes such a file.');
  const waitSeconds = waitSecondsOf(options.wait);
  // Standard output carries only the protocol, so anything that a library logs goes to standard error.
  globalThis.console = new Console(process.stderr);
  const { file, entries } = await readConfig(options.config);
  if (waitSeconds !== undefined) for (const { settings } of entries) settings.waitSeconds = waitSeconds;
  await withStore(live(options), true, (store) =>
    serveProxy(entries, store, commandFormatter(options, file), describeInChat),
  );
  // Exit explicitly, since a server's child processes may keep its pipes open.
  process.exit(EXIT.ok);
}

/** The terminal's own text, without its colours. */
const describeInChat: DescribeApproval = (approval) => stripVTControlCharacters(approvalText(approval));

/** The wait for every connector, if the option or the environment sets one. */
function waitSecondsOf(option?: string): number | undefined {
  const text = option ?? (process.env.INTERLOCK_WAIT || undefined);
  if (text === undefined) return undefined;
  const seconds = readDurationMs(text) / 1000;
  if (seconds <= MOST_WAIT_SECONDS) return seconds;
  const source = option === undefined ? 'INTERLOCK_WAIT' : '--wait';
  throw new InputError(`${source} is "${text}". Give a length of time from 0s to 1d, such as 45s.`);
}
