import { homedir } from 'node:os';
import { join } from 'node:path';
import { liveStore } from '../../events/stores/open-store.ts';
import type { FormatCommand } from '../connectors/mcp/advice.ts';
import { quoted } from './output.ts';
import { absoluteLocation, type CommonOptions, isUrl, live, locationOf } from './store.ts';

/** The arguments that name this store from any folder, or none for the default store. A password is left out. */
export function storeWords(options: CommonOptions): string[] {
  const location = absoluteLocation(locationOf(live(options)));
  if (isUrl(location))
    return [
      '--store',
      location.replace(/^([^/]*\/\/[^:/@]*):.*@/, '$1@').replace(/(?<=[?&])\w*password=[^&]*&?/gi, ''),
    ];
  return location === liveStore() ? [] : ['--store', location];
}

/** The same arguments as text, to append to a command. */
export const storeText = (options: CommonOptions): string =>
  storeWords(options)
    .map((text) => ` ${shellWord(text)}`)
    .join('');

/** The file that `mcp setup` writes, and that the gate's commands read unless they are given another. */
export const usualConfig = (): string => join(homedir(), '.interlock', 'mcp.json');

/** Makes a function that writes out an `interlock` command for this store and config file, for the user to copy. */
export function commandFormatter(options: CommonOptions, config: string): FormatCommand {
  const file = config === usualConfig() ? [] : ['--config', config];
  return (...words) =>
    ['interlock', ...words, ...(words[0] === 'approvals' ? [] : file)].map(shellWord).join(' ') + storeText(options);
}

function shellWord(text: string): string {
  if (/^(--)?\w[\w,-]*$/.test(text)) return text;
  // Windows' own shell knows only double quotes.
  return process.platform === 'win32' && /^[\w .:\\/()-]+$/.test(text) ? `"${text}"` : quoted(text);
}
