import { Console } from 'node:console';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../../events/errors.ts';
import { entriesFor, readConfig } from '../../connectors/config.ts';
import { MOST_WAIT_SECONDS } from '../../connectors/config-schema.ts';
import type { ChatWording } from '../../connectors/mcp/chat-questions.ts';
import { serveProxy } from '../../connectors/mcp/serve.ts';
import { noticeTarget } from '../../connectors/notices.ts';
import { approvalText } from '../approval-text.ts';
import { EXIT } from '../exit.ts';
import { commandFormatter } from '../format-command.ts';
import { gateQuestionText } from '../go-live.ts';
import { type CommonOptions, live, withStore } from '../store.ts';
import { readDurationMs } from '../values.ts';

export default async function mcp(
  options: CommonOptions & { config?: string; client?: string; wait?: string; notify?: string },
): Promise<number> {
  if (!options.config)
    throw new InputError('Name the servers to guard with --config FILE. "interlock mcp setup" writes such a file.');
  const waitSeconds = waitSecondsOf(options.wait);
  const notify = noticeTargetOf(options.notify);
  // Standard output carries only the protocol, so anything that a library logs goes to standard error.
  globalThis.console = new Console(process.stderr);
  const config = await readConfig(options.config);
  const [file, entries] = [config.file, entriesFor(config, options.client)];
  if (waitSeconds !== undefined) for (const { settings } of entries) settings.waitSeconds = waitSeconds;
  if (notify !== undefined) for (const { settings } of entries) settings.notify = notify;
  await withStore(live(options), true, (store) =>
    serveProxy(entries, store, commandFormatter(options, file), CHAT_WORDING),
  );
  // Exit explicitly, since a server's child processes may keep its pipes open.
  process.exit(EXIT.ok);
}

/** Where the notices of every connector go, if the option or the environment says. */
function noticeTargetOf(option?: string): string | undefined {
  const text = option ?? (process.env.INTERLOCK_NOTIFY || undefined);
  if (text === undefined || noticeTarget.safeParse(text).success) return text;
  const source = option === undefined ? 'INTERLOCK_NOTIFY' : '--notify';
  throw new InputError(`${source} must be "desktop", or an http:// or https:// address.`);
}

/** The terminal's own text, without its colours. */
const CHAT_WORDING: ChatWording = {
  request: (approval) => stripVTControlCharacters(approvalText(approval)),
  gate: (question) => stripVTControlCharacters(gateQuestionText(question)),
};

/** The wait for every connector, if the option or the environment sets one. */
function waitSecondsOf(option?: string): number | undefined {
  const text = option ?? (process.env.INTERLOCK_WAIT || undefined);
  if (text === undefined) return undefined;
  const seconds = readDurationMs(text) / 1000;
  if (seconds <= MOST_WAIT_SECONDS) return seconds;
  const source = option === undefined ? 'INTERLOCK_WAIT' : '--wait';
  throw new InputError(`${source} is "${text}". Give a length of time from 0s to 1d, such as 45s.`);
}
