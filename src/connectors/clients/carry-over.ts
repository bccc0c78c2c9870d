import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import { resolvedCommand } from '../config.ts';
import { server as serverSchema } from '../config-schema.ts';
import { hasVariable } from '../variables.ts';
import { CLIENTS } from './clients.ts';
import type { Section } from './sections.ts';
import { objectAt, textsIn } from './syntax.ts';
import { rewriteVariables } from './variables.ts';

/** A client's server, as the proxy's file has to state it. */
export type Carried = {
  entry: Record<string, unknown>;
  settings: { timeoutSeconds?: number; startSeconds?: number };
  /** Variables that the client has to pass to the proxy, in the client's notation. */
  passed: Record<string, string>;
  /** Keys of the client's entry that have no effect behind the proxy. */
  dropped: string[];
};

/** Without one of these, the server would not work, or would run with more rights than it has now. */
const NEEDS_THE_CLIENT = {
  "the client's sign-in": ['oauth', 'auth', 'authProviderType', 'oauth_resource', 'scopes'],
  'a command that makes its headers': ['headersHelper', 'http_headers_helper'],
  "the client's sandbox": ['sandboxEnabled'],
};
const CARRIED = [
  ...[
    'command',
    'args',
    'env',
    'envFile',
    'cwd',
    'url',
    'serverUrl',
    'httpUrl',
    'headers',
    'type',
    'disabled',
    'enabled',
  ],
  ...['includeTools', 'excludeTools', 'disabledTools', 'enabled_tools', 'disabled_tools', 'description'],
  ...['env_vars', 'http_headers', 'env_http_headers', 'bearer_token_env_var'],
  ...['tool_timeout_sec', 'startup_timeout_sec'],
];

/** Throws an `InputError` that says why, if the server cannot run behind the proxy as it runs now. */
export function carryOver(section: Section, name: string, given: Record<string, unknown>): Carried {
  for (const [need, keys] of Object.entries(NEEDS_THE_CLIENT)) {
    const key = keys.find((each) => given[each] && Object(given[each]).enabled !== false);
    if (key) throw new InputError(`it needs ${need} ("${key}")`);
  }
  if (typeof given.type === 'string' && !/^(stdio|local|sse|http|streamable.?http)$/i.test(given.type))
    throw new InputError(`the proxy has no transport "${given.type}"`);

  const passed: Carried['passed'] = {};
  const text = (value: unknown, isInMap = false) =>
    typeof value === 'string' ? rewriteVariables(value, section, passed, isInMap) : value;
  const texts = (key: string) =>
    Object.entries(objectAt(given, key)).flatMap(([each, value]) =>
      value === null ? [] : [[each, text(value, true)]],
    );
  /** Codex names a variable in a key of its own, and has no notation for one. */
  const named = (variable: unknown, fallback = '') => {
    passed[String(variable)] = '';
    return `\${${variable}${fallback}}`;
  };

  const url = text(given.httpUrl ?? given.url ?? given.serverUrl);
  const env = [...textsIn(given.env_vars).map((variable) => [variable, named(variable, ':-')]), ...texts('env')];
  const headers = [
    ...texts('headers'),
    ...texts('http_headers'),
    ...Object.entries(objectAt(given, 'env_http_headers')).map(([header, variable]) => [header, named(variable, ':-')]),
    ...(given.bearer_token_env_var ? [['Authorization', `Bearer ${named(given.bearer_token_env_var)}`]] : []),
  ];
  const excluded = [given.excludeTools, given.disabledTools, given.disabled_tools, section.deniedTools(name)].flatMap(
    textsIn,
  );
  const entry = {
    command: text(given.command),
    args: Array.isArray(given.args) ? given.args.map((arg) => text(arg)) : given.args,
    cwd: text(given.cwd),
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
    envFile: text(given.envFile),
    url,
    type: url ? given.type : undefined,
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
    includeTools: given.includeTools ?? given.enabled_tools,
    excludeTools: excluded.length > 0 ? [...new Set(excluded)] : undefined,
  };
  const { data, error } = serverSchema.safeParse(entry);
  if (!data) throw new InputError(error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));

  const isGemini = section.client === CLIENTS.gemini;
  const seconds = (value: unknown, most: number) => (Number(value) > 0 ? Math.min(Number(value), most) : undefined);
  const settings = {
    timeoutSeconds: seconds(isGemini ? Number(given.timeout) / 1000 : given.tool_timeout_sec, 3600),
    startSeconds: seconds(given.startup_timeout_sec, 600),
  };
  return {
    ...JSON.parse(JSON.stringify({ entry: { ...entry, ...placeOf(section, data) }, settings })),
    passed,
    dropped: Object.keys(given).filter((key) => !CARRIED.includes(key) && !(isGemini && key === 'timeout')),
  };
}

/** Relative paths meant the folder in which the client starts the server, and the proxy's file is elsewhere. */
function placeOf(
  { source, client, project }: Section,
  { command, args, cwd, envFile }: ReturnType<typeof serverSchema.parse>,
) {
  if (!command) return {};
  const isRelative = (path?: string | null) =>
    !!path && (/^\.\.?($|[\\/])/.test(path) || (!isAbsolute(path) && existsSync(path)));
  // A server of the user's that names a relative path follows whichever project is open.
  if (!project && client.opensProjects && [command, ...args, cwd, envFile].some(isRelative))
    return { cwd: cwd && !isRelative(cwd) ? cwd : `\${env:PWD}/${cwd ?? ''}` };
  const folder = project ?? (client.opensProjects ? homedir() : dirname(source.file));
  const inFolder = (path: string) => (hasVariable(path) ? path : resolve(folder, path));
  const startsIn = inFolder(cwd ?? '');
  const commandFrom = client === CLIENTS.other || hasVariable(startsIn) ? folder : startsIn;
  return { command: resolvedCommand(commandFrom, command), cwd: startsIn, envFile: envFile && inFolder(envFile) };
}
