import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Spell } from '../connectors/mcp/advice.ts';
import { quoted } from './output.ts';
import { type Common, live, liveStore, locationOf } from './store.ts';

/** What names this store from any folder: nothing for the default one. A password is left to PGPASSWORD. */
export function storeWords(options: Common): string[] {
  const location = locationOf(live(options));
  if (/^postgres(ql)?:/i.test(location))
    return [
      '--store',
      location.replace(/^([^/]*\/\/[^:/@]*):.*@/, '$1@').replace(/(?<=[?&])\w*password=[^&]*&?/gi, ''),
    ];
  const path = location === ':memory:' ? location : resolve(location);
  return path === liveStore() ? [] : ['--store', path];
}

/** The same, to end a command with. */
export const storeText = (options: Common): string =>
  storeWords(options)
    .map((text) => ` ${word(text)}`)
    .join('');

/** The file that `mcp setup` writes, and that the gate's commands read unless they are given another. */
export const usualConfig = (): string => join(homedir(), '.interlock', 'mcp.json');

export function spelling(options: Common, config: string): Spell {
  const file = config === usualConfig() ? [] : ['--config', config];
  return (...words) =>
    ['interlock', ...words, ...(words[0] === 'approvals' ? [] : file)].map(word).join(' ') + storeText(options);
}

function word(text: string): string {
  if (/^(--)?\w[\w,-]*$/.test(text)) return text;
  // Windows' own shell knows only double quotes.
  return process.platform === 'win32' && /^[\w .:\\/()-]+$/.test(text) ? `"${text}"` : quoted(text);
}
