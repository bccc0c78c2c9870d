import type { GateStatus } from '../../guard/gate-switches.ts';

/** Formats an `interlock` command for a person to copy, with the `--store` and `--config` options that it needs. */
export type FormatCommand = (...words: string[]) => string;

export type GateAdvice = { missing: string; command: string };

/** What is missing before these writes can be sent, and the command to run next. Undefined if nothing is missing. */
export function nextStep(
  name: string,
  status: GateStatus,
  wanted: string[],
  formatCommand: FormatCommand,
): GateAdvice | undefined {
  const { state, tools } = status;
  const named = tools.filter((tool) => wanted.includes(tool.name));
  if (state === 'live' && named.every(({ enabled }) => enabled)) return undefined;
  const without = (need: 'rehearsed' | 'checked') => named.filter((tool) => !tool[need]).map((tool) => tool.name);

  if (named.length === 0 || without('rehearsed').length > 0) {
    const missing = `an approved dry-run call of ${without('rehearsed').join(', ') || 'a write'}`;
    const changed = named.filter((tool) => !tool.rehearsed && tool.state === 'refused').map((tool) => tool.name);
    if (state === 'disabled')
      return { missing: `${missing}, which needs dry run`, command: formatCommand('connector', 'reset', name) };
    if (changed.length === 0)
      return {
        missing: `${missing}. Have the assistant make the call, and grant it`,
        command: formatCommand('approvals', 'watch'),
      };
    return {
      missing: `${missing}, as it is now. A tool has changed once its schema or its entry has, as with another account or a rotated secret in "env" or "headers". Rehearsing it needs dry run`,
      command: formatCommand('connector', 'reset', name, '--tools', changed.join(',')),
    };
  }
  if (without('checked').length > 0)
    return {
      missing: `a passed check of ${without('checked').join(', ')}`,
      command: formatCommand('connector', 'check', name),
    };
  const due = named.filter(({ enabled }) => !enabled);
  const scope = ['--tools', due.map((tool) => tool.name).join(','), '--for', '7d'];
  return {
    missing: `${state !== 'disabled' && due.every((tool) => tool.state === 'refused') ? 'a renewal' : 'a scope'} and a person's yes`,
    command: formatCommand('connector', 'enable', name, ...scope, ...(state === 'live' ? ['--add'] : [])),
  };
}
