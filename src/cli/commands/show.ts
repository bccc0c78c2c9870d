import { DateTime } from 'luxon';
import colors from 'picocolors';
import type { Judgement } from '../../../events/episode-events.ts';
import type { Event } from '../../../events/event.ts';
import { utc } from '../../../events/time.ts';
import { type Moment, momentAt } from '../../../snapshots/moment.ts';
import { MARKS, markText, reasonsOf, unmarkedText, wasMarked } from '../../reports/marks.ts';
import { narrate, type Origin } from '../../reports/narrate.ts';
import { ruleStateTexts } from '../../reports/rule-text.ts';
import { when } from '../../reports/scope.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';
import { checkPosition, eventsOf } from '../source.ts';
import type { CommonOptions } from '../store.ts';
import { gradingOf, type WorldOptions } from '../worlds.ts';

const COLOR_OF: Record<Origin, (text: string) => string> = {
  user: colors.cyan,
  model: colors.bold,
  guard: colors.magenta,
  tool: colors.blue,
  world: colors.green,
  fault: colors.yellow,
  harness: colors.dim,
};

export default async function show(
  name: string,
  episode: string | undefined,
  options: CommonOptions & WorldOptions & { at?: number },
): Promise<number> {
  const all = await eventsOf(name, episode, options);
  const { at } = options;
  checkPosition(all, at);
  const events = all.slice(0, at);
  const scenario = all[0]?.type === 'episode.started' ? all[0].data.scenario : undefined;
  const moment = at === undefined ? undefined : momentAt(all, at, await gradingOf(all, options));

  if (options.json) printJson({ stream: all[0]?.stream, events, ...moment });
  else {
    const last = all.at(-1);
    const judgement = last?.type === 'episode.judged' ? last.data : undefined;
    const decisive = new Set(judgement && reasonsOf(judgement).map((reason) => reason.at));
    const timeOf = ({ at }: Event) => DateTime.fromMillis(at, { locale: 'en-US', zone: scenario?.zone });
    const dayOf = (event: Event) => timeOf(event).toFormat("cccc d LLLL yyyy, 'UTC'ZZ");
    const entry = (event: Event, index: number) => {
      const [origin, text] = narrate(event, scenario?.hazards);
      const before = events[index - 1];
      const day = before && dayOf(before) === dayOf(event) ? '' : `${colors.dim(dayOf(event))}\n`;
      const place = `${decisive.has(event.seq) ? colors.red('>') : ' '}${String(event.seq).padStart(4)}`;
      const label = `${place}  ${colors.dim(timeOf(event).toFormat('HH:mm:ss'))}  ${COLOR_OF[origin](origin.padEnd(7))}  `;
      return (
        day +
        label +
        text
          .split('\n')
          .map(visible)
          .join(`\n${' '.repeat(26)}`)
      );
    };
    print(colors.bold(visible(all[0]?.stream ?? '')), events.map(entry).join('\n'));
    if (judgement && events.length === all.length) print('', ...markLines(judgement).map(visible));
    if (moment) print(momentLines(moment, scenario?.zone).map(visible).join('\n'));
  }
  return EXIT.ok;
}

function markLines(judgement: Judgement): string[] {
  if (!wasMarked(judgement)) return [unmarkedText(1)];
  return MARKS.map((mark) => {
    const finding = judgement.findings.find((each) => each.mark === mark);
    const place = finding?.failedAt === undefined ? '' : `, at event ${finding.failedAt}`;
    return `${mark.padEnd(6)}  ${markText(judgement, mark)}${finding ? `${place}: ${finding.cause.message}` : ''}`;
  });
}

function momentLines({ seq, at, states, world }: Moment, zone?: string): string[] {
  const lines = ['', `After event ${seq}, at ${when(utc(at), zone)}`];
  const add = (label: string, text: string) => lines.push(`  ${label.padEnd(10)} ${text}`);
  if (states.episode) add('episode', String(states.episode));
  for (const [stage, milestone] of Object.entries(states.workflow ?? {})) add('workflow', `${stage}: ${milestone}`);
  for (const { id, tool, state } of states.approvals) add('approval', `${id} for ${tool}: ${state}`);
  for (const { id, tool, state } of states.writes) add('write', `${id} of ${tool}: ${state}`);
  for (const { resource, state } of states.freshness) add('freshness', `${resource}: ${state}`);
  if (states.gate) add('gate', states.gate);
  const { restore } = states;
  if (restore) add('restore', restore.note ? `${restore.state} (${restore.note})` : restore.state);
  for (const [index, rule] of states.rules?.rules.entries() ?? []) {
    const remembered = ruleStateTexts(rule, states.rules?.states[index] ?? { name: rule.name }).join('; ');
    add('rule', `${rule.name} (${rule.then}, set by ${states.rules?.by})${remembered && `: ${remembered}`}`);
  }
  if (world) lines.push('', 'The world');
  for (const [name, value] of Object.entries(world ?? {})) {
    const items = Array.isArray(value) ? value : [value];
    if (items.length === 0) add(name, 'none');
    if (items.length > 30) add(name, `…${items.length - 30} before these; --json has them all`);
    for (const item of items.slice(-30)) add(name, JSON.stringify(item));
  }
  return lines;
}
