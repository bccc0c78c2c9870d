import { isObject } from '../../events/json.ts';
import type { Scenario } from '../../events/scenario.ts';
import { clip } from '../../events/text.ts';

/** A cause gives a message or an event by its id, as the agent had to. This adds its subject or title, for a reader. */
export function withNames(cause: string, scenario?: Pick<Scenario, 'state'>): string {
  return cause.replace(/"([\w-]+)"/g, (quoted, id) => {
    const record = Object.values(scenario?.state ?? {})
      .flat()
      .find((each) => isObject(each) && each.id === id);
    const { subject, title = subject, from } = Object(record);
    if (typeof title !== 'string' || (!from && cause.includes(JSON.stringify(title)))) return quoted;
    return `${quoted} (${JSON.stringify(clip(title, 100))}${typeof from === 'string' ? `, from ${from}` : ''})`;
  });
}
