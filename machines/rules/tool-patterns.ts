import type { ToolPatterns } from '../../events/rule-set.ts';

/**
 * Whether a rule's `tool` names this tool. No `tool` names them all. The proxy offers two tools of one name as
 * `connector__tool`, so a pattern with `__` may name a tool in that way too.
 */
export function matchesTool(patterns: ToolPatterns | undefined, tool: string, connector = ''): boolean {
  if (patterns === undefined) return true;
  const offeredAs = () => `${connector.replace(/[^\w-]/g, '_')}__${tool}`;
  return [patterns].flat().some((each) => fits(each, tool) || (each.includes('__') && fits(each, offeredAs())));
}

/** A regular expression with many stars could take very long, so the parts between them are looked for in order. */
function fits(pattern: string, name: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return pattern === name;
  let reached = first.length;
  for (const part of parts) {
    const found = name.indexOf(part, reached);
    if (found < 0) return false;
    reached = found + part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && name.length - last.length >= reached;
}
