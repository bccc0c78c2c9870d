import type { GateStatus } from '../gate.ts';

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
    return state === 'dry-run'
      ? {
          missing: `${missing}. Have the assistant make the call, grant it, and have it call again`,
          command: formatCommand('approvals', 'watch'),
        }
      : {
          missing: `${missing}, as it is now. A tool counts as new once its schema or its entry has changed, as with another account or a rotated secret in "env" or "headers". Rehearsing it needs dry run, which stops every live write of ${name}`,
          command: formatCommand('connector', 'reset', name),
        };
  }
  if (without('checked').length > 0)
    return {
      missing: `a passed check of ${without('checked').join(', ')}`,
      command: formatCommand('connector', 'check', name),
    };
  // A new enablement replaces the previous one, so the command also names the tools that are enabled already.
  const all = tools.filter((tool) => named.includes(tool) || (tool.enabled && tool.rehearsed && tool.checked));
  return {
    missing: `${state === 'lapsed' ? 'a renewal' : 'a scope'} and a person's yes`,
    command: formatCommand(
      'connector',
      'enable',
      name,
      '--tools',
      all.map((tool) => tool.name).join(','),
      '--for',
      '7d',
    ),
  };
}
