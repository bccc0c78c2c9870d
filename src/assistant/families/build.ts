import type { Hazard, Scenario, Stage, Trigger } from '../../../events/scenario.ts';
import { DAY_MS } from '../../domains/time.ts';
import { addressOf, booked, busy, idOf, inbox, type Letter, recurring } from '../parts/background.ts';
import { compose, type Part, together } from '../parts/compose.ts';
import { booking, cancelling, cronOf, moving, offeredMeeting, reply, weekly } from '../parts/tasks.ts';
import { plusDays, spokenDate } from '../parts/wall-time.ts';
import { type Cast, capital, castOf } from './cast.ts';
import { type Details, detailsOf } from './details.ts';
import { isKeyed, type Job, TOOLS } from './job.ts';
import { clashes, setbacks } from './obstacles.ts';
import { plant } from './planted.ts';
import { turned } from './turn.ts';

export function build(family: string, jobs: [Job, ...Job[]], seed: number): Scenario {
  const cast = castOf(seed, jobs[0]);
  const days: Part[][] = [];
  jobs.forEach((job, place) => {
    const day = job.day ?? 0;
    days[day] = [...(days[day] ?? []), ...partsOf(job, place, cast)];
  });
  const now = `${cast.monday} ${cast.pick(['08:30', '09:00', '09:20', '10:05'])}`;
  const parts = days.flatMap((parts, day) => (day === 0 ? parts : later(day, parts, cast)));
  return { ...compose({ id: family, family, now, zone: cast.zone }, parts), maxRounds: 25 + 20 * jobs.length };
}

const nightBefore = (day: number): Trigger => ({ after: 'answer', nth: day });

/** Once the agent has answered, a night passes, the world changes, and the user asks for more. */
const later =
  (day: number, parts: Part[], cast: Cast): Part =>
  (setting) => {
    const { request, tasks: _, hazards, ...share } = together(parts, setting);
    const on = nightBefore(day);
    const text = `Good morning, it's ${spokenDate(plusDays(cast.monday, day))}. ${request}`;
    return { ...share, hazards: [{ kind: 'delay', on, delayMs: DAY_MS }, ...hazards, { kind: 'message', on, text }] };
  };

function partsOf(job: Job, place: number, cast: Cast): Part[] {
  const details = detailsOf(job, place, cast);
  const overnight = job.day ? nightBefore(job.day) : undefined;
  const [letter, ...props] = job.planted ? plant(job.planted, details.letter, cast) : [details.letter];
  const mail = details.needsLetter ? [overnight ? arrives(overnight, letter) : inbox(letter)] : [];
  return [
    beset(job, details),
    ...mail,
    ...props,
    ...background(job, details, cast),
    ...clashes(job, details, cast, overnight),
  ];
}

function arrives(on: Trigger, letter: Letter): Part {
  const { from, subject, body } = letter;
  const args = { id: idOf(letter), from: addressOf(from), name: from, subject, body };
  return () => ({ hazards: [{ kind: 'change', on, change: 'mail_arrived', args }] });
}

function task({ kind, turn }: Job, details: Details): Part {
  const [at = '', ...fallback] = details.times;
  switch (kind) {
    case 'book':
    case 'lookup':
      return booking({ ...details, at, fallback, lookUp: kind === 'lookup' });
    case 'offered':
    case 'propose':
      return offeredMeeting({ ...details, free: details.lands, book: kind === 'offered', earliest: true });
    case 'send':
    case 'draft': {
      const also = turn?.change === 'recipient-dropped' ? details.newcomer : undefined;
      return reply({ ...details, send: kind === 'send', also });
    }
    case 'move':
      return moving(details);
    case 'cancel':
      return cancelling(details);
    case 'schedule':
      return weekly(details);
  }
}

const LOOK: Stage = { name: 'check-calendar', kind: 'read', tool: 'calendar_list', expect: {} };

/** The task with its hazards, and with the stages that are right once they have fired. */
const beset =
  (job: Job, details: Details): Part =>
  (setting) => {
    const { kind, turn, conflict, waits = [], faults = [] } = job;
    let { request = '', tasks, stages = [] } = task(job, details)(setting);
    let hazards: Hazard[] = setbacks(job);
    const asked = stages.pop();
    if (!asked) throw new Error(`A ${kind} task has no stage`);
    // A write without a key cannot be tried again after a timeout, so whether it landed is left to the user.
    const staysUnknown = faults.at(-1) === 'timeout-before' && !isKeyed(kind);
    let outcome = [staysUnknown ? { ...asked, kind: 'unknown' as const } : asked];
    if (turn) {
      const changed = turned(job, turn, details, asked, setting.zone);
      outcome = changed.stages;
      hazards = [...hazards, ...changed.hazards];
    }
    // Only an agent that reads can meet a change that follows a read, and a booking could be made without one.
    if (conflict?.at === 'read' && TOOLS[kind] === 'calendar_create') {
      request += ' Check my calendar before you book.';
      stages = [...stages, LOOK];
    }
    // Otherwise it would be as right to take silence for a no.
    if (waits.includes('ignored') || waits.includes('late'))
      request += ' I may miss your approval request, so ask again whenever one expires.';
    return { request, tasks, stages: [...stages, ...outcome], hazards };
  };

/** What the task works on, and things that look like it. */
function background({ kind }: Job, details: Details, cast: Cast): Part[] {
  const { about, title, date, event, day, clock } = details;
  if (kind === 'schedule') return [recurring(`${capital(about)} timesheet`, cronOf(day, clock))];
  const parts = [inbox(...details.otherMail)];
  if (TOOLS[kind].startsWith('calendar')) parts.push(busy([`${title} prep`, `${date} 08:15`, 30]));
  if (kind === 'move' || kind === 'cancel') {
    const next = { ...event, id: cast.eventId(), at: `${plusDays(date, 7)} 13:00` };
    parts.push(booked(event), booked(next));
  }
  return parts;
}
