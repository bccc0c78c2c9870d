import type { Data, Event } from '../../events/event.ts';
import type { UserRule } from '../../events/rule-set.ts';
import type { Known } from '../guard/known.ts';
import { rulebookOf } from './rulebook.ts';
import { type Part, predecessorOf } from './succession.ts';

/** The rules that an event puts in force. An episode may begin with some. */
export function rulesSetBy(event: Event): Data<'rules.set'> | undefined {
  if (event.type === 'rules.set') return event.data;
  return event.type === 'episode.started' ? event.data.rules : undefined;
}

/**
 * An instance that begins again. It has no `rule` if that is gone. It takes over from the instance `from`, if any.
 * `since` is how far the connectors' activity had come. With `keepsSince`, that of `from` holds instead.
 */
export type Restart = { name: string; rule?: UserRule; from?: string; since: number; keepsSince?: boolean };

const NONE: Restart[] = [];

/** What setting rules, or resetting one, does to the instances that keep one part of each rule. */
export function restartsBy(event: Event, known: Known, part: Part): Restart[] {
  const set = rulesSetBy(event);
  if (!set && event.type !== 'rules.reset') return NONE;
  const { rules: earlier, heard, storeId } = rulebookOf(known);
  const since = (event.type === 'rules.reset' ? event.data : set)?.store?.activity ?? heard;
  const having = (rules: UserRule[]) => rules.filter((rule) => rule[part]);
  if (event.type === 'rules.reset')
    return having(earlier).flatMap((rule) => (rule.name === event.data.name ? { name: rule.name, rule, since } : []));

  const now = having(set?.rules ?? []);
  const keepsSince = !set?.store || set.store.id === storeId;
  const gone = having(earlier).filter(({ name }) => !now.some((rule) => rule.name === name));
  return [
    ...gone.map(({ name }) => ({ name, since })),
    ...now.map((rule) => ({
      name: rule.name,
      rule,
      from: predecessorOf(rule, part, earlier, now)?.name,
      since,
      keepsSince,
    })),
  ];
}
