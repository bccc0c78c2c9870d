import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { withoutMarks } from '../../../events/exact-numbers.ts';
import type { McpServerConfig } from '../config-schema.ts';
import { credentialsIn, looksRandom, namesCredential } from './credentials.ts';

export type Hide = (text: string) => string;

/** A shorter value could be part of an ordinary word. It is hidden only if it is a credential, and stands alone. */
const SHORT_CHARS = 6;
const SWITCH = /^(true|false|yes|no|on|off|none|\d{0,2})$/i;
const PACKAGE_RUNNER = /^(npx|bunx|pnpx|uvx)(\.\w+)?$/;
const URLS = /[a-z][a-z\d+.-]{1,20}:\/\/[^\s"']+/gi;

/**
 * A result is what the user wants to read, so only credentials are hidden there. An error may quote any setting, so
 * every configured value is hidden there, apart from the paths of files and the name of the server's package.
 */
export function secretHiders(server: McpServerConfig): { inResults: Hide; inErrors: Hide } {
  const { command = '', args, cwd, url = '' } = server;
  const settings = settingsOf(server);
  const texts = [command, url, ...args, ...settings.map(({ value }) => value)];
  const urlParts = texts.flatMap((text) => text.match(URLS) ?? []).flatMap(partsOfUrl);
  const isPath = (text: string) =>
    existsSync(resolve(cwd, text)) || (/^(~|\.{0,2}|[a-z]:)[\\/]/i.test(text) && !looksRandom(text));
  const packageName = PACKAGE_RUNNER.test(basename(command)) && args.find((arg) => !arg.startsWith('-'));

  const words = texts.flatMap((text) => text.split(/[\s"',;=]+/)).filter((word) => !word.includes('://'));
  const credentials = [
    ...settings.filter(({ name }) => namesCredential(name)).map(({ value }) => value),
    ...texts.flatMap(credentialsIn),
    ...words.filter((word) => looksRandom(word) && !isPath(word)),
    // Nothing names a secret in a URL's path, so any part that is not a plain word counts as one.
    ...urlParts.filter((part) => part.length >= 16 || (part.length >= 8 && /\d/.test(part))),
  ];
  const others = [...settings.map(({ value }) => value).filter((value) => !isPath(value)), ...urlParts].filter(
    (value) => value.length >= SHORT_CHARS && value !== packageName,
  );
  return { inResults: hiderOf(credentials), inErrors: hiderOf([...credentials, ...others]) };
}

/** Each configured value with its name. An argument is named by the option before it. */
function settingsOf({ args, env, headers }: McpServerConfig): { name: string; value: string }[] {
  const ofArguments = args.flatMap((arg, at) => {
    const [, name, value] = /^([\w.-]+)(?:=|: )(.*)$/s.exec(arg) ?? [];
    const before = args[at - 1] ?? '';
    const whole = { name: /^-[\w-]+$/.test(before) ? before : '', value: arg };
    return [...(/^--?[\w-]+(=|$)/.test(arg) ? [] : [whole]), ...(name && value ? [{ name, value }] : [])];
  });
  return [...Object.entries({ ...env, ...headers }).map(([name, value]) => ({ name, value })), ...ofArguments];
}

/** The user, the password, the segments of the path and the values of the query. */
function partsOfUrl(text: string): string[] {
  if (!URL.canParse(text)) return [];
  const { username, password, pathname, searchParams } = new URL(text);
  return [username, password, ...pathname.split('/'), ...searchParams.values()];
}

export function hiderOf(values: string[]): Hide {
  // A value of several lines, such as a private key, may be quoted a line at a time.
  const lines = values.flatMap((value) => value.split(/[\r\n]+/).map((line) => line.trim()));
  const spellings = [...values, ...lines.filter(({ length }) => length >= SHORT_CHARS)]
    .filter((secret) => !SWITCH.test(secret.trim()))
    .flatMap((secret) => [secret, decodeUrl(secret)])
    .flatMap((secret) => [secret, encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)]);
  const patterns = [...new Set(spellings)]
    .sort((a, b) => b.length - a.length)
    .map((secret) => {
      const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return new RegExp(secret.length < SHORT_CHARS ? `(?<![a-zA-Z\\d])${literal}(?![a-zA-Z\\d])` : literal, 'g');
    });
  return (text) => patterns.reduce((rest, pattern) => rest.replace(pattern, '[hidden]'), withoutMarks(text));
}

/** A copy of a JSON value, with secrets hidden in its texts and its keys. */
export function hiddenIn<Value>(value: Value, hide: Hide): Value {
  return JSON.parse(JSON.stringify(value), (_, item) => {
    if (typeof item === 'string') return hide(item);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, field]) => [hide(key), field]));
  });
}
