/**
 * The names under which a client sees the tools, or the prompts, of several servers. Each keeps its own. If two have the
 * same name, or it is reserved, each gets its server's name as a prefix.
 */
export function byOfferedName<Offered extends { guarded: { name: string }; listed: { name: string } }>(
  offered: Offered[],
  reserved: string[] = [],
): Map<string, Offered> {
  const counts = new Map(reserved.map((name) => [name, 1]));
  for (const { listed } of offered) counts.set(listed.name, (counts.get(listed.name) ?? 0) + 1);
  const named = new Map<string, Offered>();
  for (const each of offered) {
    let { name } = each.listed;
    if (counts.get(name) !== 1) {
      name = `${each.guarded.name.replace(/[^\w-]/g, '_')}__${name}`;
      while (counts.has(name) || named.has(name)) name += '_';
    }
    named.set(name, each);
  }
  return named;
}
