import type { ToolPatterns } from '../../../../events/rule-set.ts';

/** Whether a rule's `tool` names the tool of a call, by its own name or as `connector__tool`. */
export function namesTool(patterns: ToolPatterns | undefined, call: { tool: string; connector: string }): boolean {
  if (patterns === undefined) return true;
  const longName = `${call.connector.replace(/[^\w-]/g, '_')}__${call.tool}`;
  return [patterns].flat().some((each) => fits(each, call.tool) || (each.includes('__') && fits(each, longName)));
}

/** On a mismatch, the newest star takes one more character, and the rest of the pattern is tried again. */
function fits(pattern: string, name: string): boolean {
  let [inPattern, inName, star, takenTo] = [0, 0, -1, 0];
  while (inName < name.length) {
    if (pattern[inPattern] === '*') [star, takenTo] = [inPattern++, inName];
    else if (pattern[inPattern] === name[inName]) [inPattern, inName] = [inPattern + 1, inName + 1];
    else if (star >= 0) [inPattern, inName] = [star + 1, ++takenTo];
    else return false;
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
