import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Spell } from '../connectors/mcp/advice.ts';
import { quoted } from './output.ts';
import { type Common, live, locationOf } from './store.ts';

/** What names this store from any folder: nothing for the default one. A password is left to PGPASSWORD. */
export function storeWords(options: Common): string[] {
  const location = locationOf(live(options));
  if (/^postgres(ql)?:/i.test(location))
    return [
      '--store',
      location.replace(/^([^/]*\/\/[^:/@]*):.*@/, '$1@').replace(/(?<=[?&])\w*password=[^&]*&?/gi, ''),
    ];
  const path = location === ':memory:' ? location : resolve(location);
  return path === join(homedir(), '.interlock', 'live.db') ? [] : ['--store', path];
}

export function spelling(options: Common, config: string): Spell {
  const store = storeWords(options);
  // Windows' own shell knows only double quotes.
  const word = (text: string) => {
    if (/^\w[\w,-]*$/.test(text)) return text;
    return process.platform === 'win32' && /^[\w .:\\/()-]+$/.test(text) ? `"${text}"` : quoted(text);
  };
  return (...words) =>
    ['interlock', ...words, ...(words[0] === 'approvals' ? [] : ['--config', config]), ...store].map(word).join(' ');
}
