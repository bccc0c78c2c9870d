import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { InputError, messageOf } from '../../../events/errors.ts';
import { decodeTextFile } from '../../../events/text-file.ts';
import type { ServerEntry } from '../config.ts';
import type { McpServerConfig } from '../config-schema.ts';
import { EXPLICIT_VARIABLE, VARIABLE } from '../variables.ts';

/** A client that starts the proxy in a folder does not always set `PWD`. */
const valueOfVariable = (name: string) => (name === 'PWD' ? process.cwd() : process.env[name]);

/** An entry's server, with its variables and `envFile` filled in. A process has no headers, and a URL has no `env`. */
export function filledServer({ file, name, server }: ServerEntry): McpServerConfig {
  const wrong = (place: string, problem: string) =>
    new InputError(`${file}, at mcpServers.${name}.${place}: ${problem}`);
  const fill = (text: string, place: string, pattern = EXPLICIT_VARIABLE) =>
    text.replace(pattern, (whole, escaped, variable, fallback) => {
      const found = escaped ? whole.slice(1) : (valueOfVariable(variable) ?? fallback);
      if (found === undefined) throw wrong(place, `${variable} is not set. Set it.`);
      return found;
    });
  const fillMap = (part: 'env' | 'headers') =>
    Object.fromEntries(
      Object.entries(server[part]).map(([key, text]) => [key, fill(text, `${part}.${key}`, VARIABLE)]),
    );
  function readEnvFile(path: string) {
    try {
      return Object(parseEnv(decodeTextFile(path, readFileSync(path))));
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw wrong('envFile', `${messageOf(error)}. Create the file, or correct its path.`);
    }
  }

  if (server.url) return { ...server, url: fill(server.url, 'url'), headers: fillMap('headers'), env: {} };
  const cwd = resolve(dirname(file), fill(server.cwd, 'cwd'));
  const fromFile = server.envFile && readEnvFile(resolve(cwd, fill(server.envFile, 'envFile')));
  return {
    ...server,
    command: fill(server.command ?? '', 'command'),
    args: server.args.map((arg) => fill(arg, 'args')),
    cwd,
    env: { ...fromFile, ...fillMap('env') },
    headers: {},
  };
}
