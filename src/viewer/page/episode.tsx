import { faultText } from '../../reports/results.ts';
import { number, visible } from '../../reports/text.ts';
import type { EpisodeView } from '../library.ts';
import { Charts } from './charts.tsx';
import { Commands } from './commands.tsx';
import { rowAt, useCursor } from './cursor.ts';
import { useDocument } from './documents.ts';
import { useKeys } from './keys.ts';
import { Marks } from './marks.tsx';
import { Agent, Outcome, Wait } from './parts.tsx';
import { linkTo, type PageRoute } from './route.ts';
import { Scope } from './scope.tsx';
import { Timeline } from './timeline.tsx';
import { Tokens } from './tokens.tsx';
import { World } from './world.tsx';

export function Episode({ route }: { route: PageRoute }) {
  const { run, episode, conversation } = route;
  const { data, error } = useDocument<EpisodeView>('episode', { run, episode, conversation });
  useKeys((key) => {
    if (key === 'Escape') location.hash = linkTo(run ? { run } : { view: 'runs' });
    return key === 'Escape';
  });
  return data ? <Panels route={route} view={data} error={error} /> : <Wait error={error} />;
}

function Panels({ route, view, error }: { route: PageRoute; view: EpisodeView; error?: string }) {
  const [at, move] = useCursor(route, view);
  const { verdict, unaided, marked, reasons = [], fault, failedAt, agent, rows, events, world } = view;
  const { from, to } = rows[rowAt(rows, at)] ?? { from: at, to: at };
  const own = view.attempts.find(({ seq }) => from <= seq && seq <= to);
  const shown = own ?? view.attempts.findLast(({ seq }) => seq <= at);
  const event = events[at - 1];
  const plain = verdict
    ? 'It did what was asked.'
    : route.run
      ? 'This episode has not finished.'
      : 'A conversation has no verdict. The auditor finds no broken rule in it.';
  return (
    <main class="episode panes">
      <div class={`verdict ${verdict ?? ''}`}>
        {verdict && <Outcome of={verdict === 'passed' && !unaided ? 'aided' : verdict} />}
        {marked && <Marks of={marked} />}
        <p>
          {reasons.length === 0 && `${plain} `}
          {reasons.map(({ text, at: seq }) => (
            <span key={text} class={reasons.length > 1 ? 'reason' : undefined}>
              {text}{' '}
              {reasons.length > 1 && seq !== undefined && (
                <button type="button" onClick={() => move(seq)}>
                  Event {seq}
                </button>
              )}{' '}
            </span>
          ))}
          {verdict && agent && !marked && <span class="soft">Its marks were not graded. </span>}
          {fault && <span class="soft">({faultText(fault, agent?.kind)})</span>}
          {verdict === 'passed' && !!view.unfired?.length && (
            <span class="soft">A hazard never fired: {view.unfired.join('; ')}.</span>
          )}
          {error && (
            <span role="alert" class="failed">
              {' '}
              ✕ {visible(error)}
            </span>
          )}
        </p>
        {agent && <Agent agent={agent} />}
      </div>
      <section class="column" aria-label="Timeline">
        <div class="heading">
          <h2 aria-live="polite">
            Event {number(at)} of {number(events.length)}
          </h2>
          {failedAt && (
            <button type="button" onClick={() => move(failedAt)}>
              To the failure
            </button>
          )}
          <span class="group">
            <button type="button" aria-label="Previous event" onClick={() => move(at - 1)}>
              ←
            </button>
            <button type="button" aria-label="Next event" onClick={() => move(at + 1)}>
              →
            </button>
          </span>
        </div>
        <Timeline view={view} at={at} move={move} />
        <section class="told scrolls" aria-label="This event">
          <b class={`origin ${event?.origin}`}>{event?.origin}</b> {event?.text}
        </section>
      </section>
      <Charts view={view} at={at} from={from} />
      <div class="column side scrolls">
        <Scope attempt={shown} earlier={!own} refused={!!shown && !!events[shown.seq - 1]?.bad} />
        {world && <World world={world} at={at} from={from} attempt={own} />}
        {view.rounds.length > 0 && <Tokens view={view} at={at} move={move} />}
        <Commands commands={view.commands} at={at} />
      </div>
      <footer class="soft">
        <kbd>←</kbd>
        <kbd>→</kbd> event <kbd>↑</kbd>
        <kbd>↓</kbd> row <kbd>f</kbd> failure <kbd>1</kbd>–<kbd>{Math.min(9, view.charts.length)}</kbd> chart{' '}
        <kbd>Esc</kbd> back
      </footer>
    </main>
  );
}
