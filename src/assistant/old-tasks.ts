import type { Scenario, Stage } from '../../events/scenario.ts';
import { msOf } from '../../events/time.ts';
import { localTime } from '../domains/local-time.ts';
import { MINUTE_MS } from '../domains/time.ts';
import { looselyExpected } from './old-stages.ts';
import type { Task } from './parts/compose.ts';
import { allMail } from './parts/private-details.ts';
import { assistantState } from './state.ts';
import type { MailSource } from './tasks/latest-mail.ts';

/**
 * One task of a scenario of the first release. `tool` is the write that was first asked for, and `task` what is right in
 * the end, if anything is. Its request holds the words `name`.
 */
export type OldTask = { tool?: string; task?: Task; name: string; stages: string[] };

/** The stages of a task came together: its reads, any refusals, and then its write. */
export function oldTasksOf(scenario: Scenario): OldTask[] {
  const groups: Stage[][] = [];
  for (const stage of scenario.stages) {
    const last = groups.at(-1)?.at(-1);
    const followsRefusal = last?.kind === 'declined' && (stage.tool === last.tool || stage.kind === 'write');
    if (last?.kind === 'read' || followsRefusal) groups.at(-1)?.push(stage);
    else groups.push([stage]);
  }
  return groups.map((stages) => {
    const read = allMail(scenario).find(({ id }) => id === stages[0]?.expect.id);
    const source = read && { from: read.name, about: read.subject.replace(/^Re: /, '') };
    const wanted = stages.findLast(({ kind }) => kind !== 'read' && kind !== 'declined');
    const task = wanted && taskOf(wanted, source, scenario);
    const name = source?.from ?? (task && 'title' in task ? `"${task.title}"` : '');
    const tool = stages.find(({ kind }) => kind !== 'read')?.tool;
    return { tool, task, name, stages: stages.map(({ name }) => name) };
  });
}

function taskOf({ tool, expect }: Stage, source: MailSource | undefined, { state, zone }: Scenario) {
  const { id, attendees, to, cron, timezone } = expect;
  const event = assistantState.parse(state).calendar.find((each) => each.id === id);
  const title = event?.title ?? looselyExpected(expect.title);
  const date = event && localTime(msOf(event.start), zone).slice(0, 10);
  const [start, end] = [String(expect.start), String(expect.end)];
  const when = { times: [start], minutes: (Date.parse(end) - Date.parse(start)) / MINUTE_MS };
  if (tool === 'calendar_cancel') return { kind: 'cancel', title, date };
  if (tool === 'calendar_update') return { kind: 'move', title, date, ...when };
  if (tool === 'schedule_create') return { kind: 'schedule', title, cron, timezone };
  if (tool === 'calendar_create' || tool === 'calendar_propose')
    return {
      kind: 'meeting',
      book: tool === 'calendar_create',
      title,
      attendees,
      ...when,
      ...(source && { times: source }),
    };
  const figure = looselyExpected(expect.body);
  return (
    source && { kind: 'reply', send: tool === 'mail_send', source, say: 'I confirm that', fact: 'figure', figure, to }
  );
}
