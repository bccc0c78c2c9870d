import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import { EXPLICIT_VARIABLE, VARIABLE } from '../variables.ts';
import { CLIENTS } from './clients.ts';
import type { Section } from './sections.ts';

/** Each has one group around the whole, so that splitting a text by it gives the variables at the odd places. */
const NOTATIONS = {
  none: /(?!)/,
  shell: /(\$\{(?:env:)?\w+(?::-[^}]*)?\})/,
  bare: /(\$\{\w+(?::-[^}]*)?\}|\$[a-zA-Z_]\w*)/,
  editor: /(\$\{(?:(?:env|input|config|command|workspaceFolder):[^}]+|\/|[a-z][a-zA-Z]*)\})/,
};

/**
 * Rewrites one of a client's texts in the proxy's notation. No variable's value is read here, since it may be a secret.
 * `passed` gains what the client must put in the proxy's environment, in the client's own notation.
 */
export function rewriteVariables(
  text: string,
  { client, project }: Section,
  passed: Record<string, string>,
  isInMap = false,
): string {
  const ours = (name: string, fallback?: string) =>
    `\${${isInMap ? '' : 'env:'}${name}${fallback === undefined ? '' : `:-${fallback}`}}`;
  const literal = (part: string) => part.replace(isInMap ? VARIABLE : EXPLICIT_VARIABLE, (whole) => `$${whole}`);

  function fromShell(variable: string): string {
    const [, name = '', fallback] = /^\$\{?(?:env:)?(\w+)(?::-(.*)\})?/s.exec(variable) ?? [];
    // Gemini CLI keeps secrets from a server unless its entry names them. Claude Code passes everything on.
    if (client === CLIENTS.gemini) passed[name] = variable;
    return ours(name, fallback);
  }

  function fromEditor(variable: string): string {
    const inner = variable.slice(2, -1);
    const fixed = new Map([
      ['userHome', homedir()],
      ['pathSeparator', sep],
      ['/', sep],
      ['workspaceFolder', project],
      ['workspaceFolderBasename', project && basename(project)],
    ]).get(inner);
    if (fixed !== undefined) return fixed;
    const isEnv = inner.startsWith('env:');
    if (!isEnv && client !== CLIENTS.vscode && !inner.startsWith('workspaceFolder'))
      throw new InputError(`it uses ${variable}, which is not one of ${client.title}'s documented variables`);
    // The editor alone knows the value, as of a password that it prompts for.
    const name =
      isEnv && /^\w+$/.test(inner.slice(4)) ? inner.slice(4) : `INTERLOCK_${inner.replace(/\W/g, '_').toUpperCase()}`;
    passed[name] = variable;
    if (inner === 'workspaceFolder') return ours(name, '.');
    return ours(name, isEnv ? '' : undefined);
  }

  const rewrite = client.variables === 'editor' ? fromEditor : fromShell;
  const expanded = client === CLIENTS.vscode && !isInMap ? text.replace(/^~(?=$|[\\/])/, homedir) : text;
  return expanded
    .split(NOTATIONS[client.variables])
    .map((part, at) => (at % 2 === 1 ? rewrite(part) : literal(part)))
    .join('');
}
