import { scryptSync } from 'node:crypto';
import { isAbsolute, win32 } from 'node:path';
import { credentialsIn, looksRandom, namesCredential } from '../../connectors/mcp/credentials.ts';
import { type Hide, hiderOf, secretHiders } from '../../connectors/mcp/secrets.ts';

/** An agent's command. Any word of `text` may be a secret, so only `name` and `digest` are stored or shown. */
export type CommandLine = { text: string; name: string; digest: string; hideInErrors: Hide; hideInCalls: Hide };

/** A word of the shell's, in which quotes, substitutions and backslashes may hold spaces. */
const WORD = /(?:"[^"]*"|'[^']*'|`[^`]*`|\$\([^)]*\)|\\.|[^\s;&|()<>])+|&&/g;
/** A backslash before a letter or a digit stays, since on Windows it is part of a path. */
const QUOTED = /"([^"]*)"|'([^']*)'|\\(\W)/g;
const ASSIGNMENT = /^\w+=/;
const SCRIPT = /^[\w.-]+\.(py|[cm]?[jt]s|rb|sh|go|jar|java|kts|php|pl|lua|exs|dll|ps1)$/;
/** A shorter value could be an ordinary word. Hiding one in a call could change the verdict, so that takes more. */
const SHORTEST_SECRET = { inherited: 8, inCalls: 12 };

export function readCommandLine(text: string): CommandLine {
  const words = (text.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2$3'));
  const credentials = [text, words.join(' ')].flatMap(credentialsIn);
  // The program of `cd app && KEY=1 python agent.py` is python.
  const program = words.slice(words.lastIndexOf('&&') + 1).find((word) => !ASSIGNMENT.test(word));
  // This form of `basename` takes both kinds of slash.
  const isScript = (word: string) => SCRIPT.test(win32.basename(word)) && !credentials.includes(word);
  const isShown = (word: string) => word === program || word === 'run' || isScript(word);
  const shown = words
    .filter(isShown)
    .map((word) => win32.basename(word))
    .filter((word) => /^[\w.+-]{1,60}$/.test(word))
    .slice(0, 3)
    .join(' ');
  const hidden = words.filter((word) => !isShown(word));
  const digest = digestOf(hiderOf(credentials)(text.trim()));

  const inherited = Object.entries(process.env).flatMap(([name, value = '']) =>
    namesCredential(name) && !isAbsolute(value) ? [value] : credentialsIn(value),
  );
  const hideInherited = hiderOf(inherited.filter(({ length }) => length >= SHORTEST_SECRET.inherited));
  const { inErrors } = secretHiders({ args: hidden, cwd: process.cwd(), env: {}, headers: {}, url: undefined });
  const secrets = [...credentials, ...hidden.filter(looksRandom)];
  return {
    text,
    name: shown === text.trim() ? shown : `${shown || 'command'} (${digest})`,
    digest,
    hideInErrors: (error) => inErrors(hideInherited(error)),
    hideInCalls: hiderOf(secrets.filter(({ length }) => length >= SHORTEST_SECRET.inCalls)),
  };
}

/**
 * Tells commands apart. Named credentials are left out of `text`, so that a new key does not make a new agent. The hash
 * is a slow one, because a password that nothing names is still in there.
 */
const digestOf = (text: string) => scryptSync(text, 'interlock agent command', 4).toString('hex');
