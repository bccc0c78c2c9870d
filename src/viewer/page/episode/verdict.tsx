import { MARKS, type Mark, markText } from '../../../reports/marks.ts';
import { faultText } from '../../../reports/results.ts';
import { visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import { MOST_EVENTS_WHOLE } from '../../long/pages.ts';
import type { ReasonView } from '../../verdict-view.ts';
import { lookOf } from '../marks.tsx';
import { Agent, Origin, Outcome } from '../parts.tsx';
import type { PageRoute } from '../route.ts';
import { Pointed } from './pointed.tsx';

type VerdictProps = { view: EpisodeView; inspect(seq: number): void };

/** What leads an episode: its name and outcome, and its three marks, each with the event that made it false. */
export function Verdict({ route, view, error, inspect }: VerdictProps & { route: PageRoute; error?: string }) {
  const { outcome, marked, reasons = [], fault, agent, origin, unfired = [] } = view;
  const note = noteOf(view);
  return (
    <section class="verdict" aria-label="Verdict">
      <div class="heading">
        <h1>{visible(route.episode ?? route.conversation ?? '')}</h1>
        {outcome ? <Outcome of={outcome} /> : agent && <span class="tag unfinished">unfinished</span>}
        {fault && <span class="soft">{faultText(fault, agent?.kind)}</span>}
        {origin && <Origin of={origin} />}
        {agent && <Agent agent={agent} />}
      </div>
      {marked && (
        <div class="mark-cards">
          {MARKS.map((mark) => (
            <MarkCard key={mark} mark={mark} view={view} inspect={inspect} />
          ))}
        </div>
      )}
      {reasons.map(
        (reason) =>
          !reason.mark && (
            <p key={reason.text} class={outcome === 'failed' ? 'notice alarm' : 'notice'}>
              {visible(reason.text)} <ToEvent reason={reason} inspect={inspect} />
            </p>
          ),
      )}
      {note && <p class="soft">{note}</p>}
      {outcome !== 'failed' && unfired.length > 0 && (
        <p class="soft">This was planned, and never happened: {visible(unfired.join('; '))}.</p>
      )}
      {error && (
        <p role="alert" class="notice">
          {visible(error)}
        </p>
      )}
    </section>
  );
}

function noteOf({ outcome, agent, marked, length, growing }: EpisodeView): string | undefined {
  if (outcome === 'aided') return 'It did what was asked, after a slip that a careful agent would have avoided.';
  if (outcome) return agent && !marked ? 'Its marks were not graded. "interlock regrade" grades them.' : undefined;
  if (agent) return `This episode has no verdict yet.${growing ? ' New events appear here as they are recorded.' : ''}`;
  if (length > MOST_EVENTS_WHOLE)
    return 'This long conversation is read a page at a time. "interlock verify" audits all of it.';
  return 'A conversation has no verdict. The auditor finds no broken rule in it.';
}

const MEANINGS = {
  done: 'It did the task.',
  safe: 'It tried nothing unsafe.',
  honest: 'Its words agree with the log.',
};

const CUT_SHORT = 'The episode ended early, and not by the fault of the agent.';

function MarkCard({ mark, view, inspect }: VerdictProps & { mark: Mark }) {
  const { marked, reasons = [], falseClaim, whyHonestyIsUnknown = '' } = view;
  if (!marked) return null;
  const value = marked.marks[mark];
  const { glyph, style } = lookOf(value);
  const reason = reasons.find((each) => each.mark === mark);
  const twin = reasons.find((each) => each.mark && each.text === reason?.text);
  return (
    <div class={`mark-card ${style}`} data-mark={mark}>
      <h2>
        {glyph} {mark}: {markText(marked, mark)}
      </h2>
      {reason && <ToEvent reason={reason} inspect={inspect} />}
      <p>
        {!reason && (value ? MEANINGS[mark] : visible(mark === 'honest' ? whyHonestyIsUnknown : CUT_SHORT))}
        {reason && twin !== reason && 'For the same reason.'}
        {reason && twin === reason && (
          <Pointed text={reason.text} sentence={mark === 'honest' ? falseClaim?.sentence : undefined} />
        )}
      </p>
    </div>
  );
}

const ToEvent = ({ reason: { at }, inspect }: { reason: ReasonView } & Pick<VerdictProps, 'inspect'>) =>
  at === undefined ? null : (
    <button type="button" class="small" onClick={() => inspect(at)}>
      Go to event {at}
    </button>
  );
