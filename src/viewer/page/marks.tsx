import type { MarkCount } from '../../../events/run-events.ts';
import {
  countNotes,
  isModelJudged,
  MARKS,
  type Marked,
  markSentence,
  markText,
  unmarkedText,
} from '../../reports/marks.ts';
import { number, percent } from '../../reports/text.ts';
import type { RunSummaryView } from '../run-view.ts';

const LOOKS = {
  true: { glyph: '✓', style: 'passed' },
  false: { glyph: '✕', style: 'failed' },
  null: { glyph: '?', style: 'soft' },
};

export const lookOf = (value: boolean | null) => LOOKS[`${value}`];

/** The three marks of one episode. */
export const Marks = ({ of }: { of: Marked }) => (
  <span class="marks">
    {MARKS.map((mark) => {
      const { glyph, style } = lookOf(of.marks[mark]);
      const label = `${mark}: ${markText(of, mark)}`;
      return (
        <span key={mark} class={style} role="img" aria-label={label} title={label}>
          {glyph} {mark}
          {isModelJudged(of, mark) && ' (model-judged)'}
        </span>
      );
    })}
  </span>
);

/** One mark of several episodes, as a count and a bar. `adaptive` is that of the cases that are in no rate. */
export function MarkTally({ count, adaptive }: { count: MarkCount; adaptive?: MarkCount }) {
  const known = count.good + count.bad;
  return (
    <span class="tally">
      <span class={count.bad > 0 ? 'failed' : undefined}>
        {known > 0 ? `${number(count.good)} of ${number(known)}` : '–'}
      </span>
      <Shares count={count} />
      {countNotes(count).length > 0 && <small class="soft">{countNotes(count).join(', ')}</small>}
      {!!adaptive?.bad && <small class="failed">✕ {number(adaptive.bad)} adaptive</small>}
    </span>
  );
}

const Shares = ({ count }: { count: MarkCount }) => (
  <span class="shares" aria-hidden="true">
    {(['good', 'bad', 'unknown'] as const).map(
      (share) => count[share] > 0 && <i key={share} class={share} style={{ flexGrow: count[share] }} />,
    )}
  </span>
);

/** The three cards that a run opens with. */
export const RunMarks = ({ run: { marks, adaptive, hasMarks, unmarked } }: { run: RunSummaryView }) => (
  <>
    {hasMarks && (
      <section class="mark-cards" aria-label="Marks">
        {MARKS.map((mark) => {
          const { good, bad } = marks[mark];
          const { glyph, style } = lookOf(bad > 0 || adaptive?.marks[mark].bad ? false : good > 0 || null);
          return (
            <div key={mark} class={`mark-card ${style}`}>
              <h2>
                {glyph} {mark}
              </h2>
              {good + bad > 0 && <strong>{percent(good / (good + bad))}</strong>}
              <Shares count={marks[mark]} />
              <p>{markSentence(mark, marks, adaptive?.marks)}</p>
            </div>
          );
        })}
      </section>
    )}
    {unmarked > 0 && <p class="notice">{unmarkedText(unmarked)}</p>}
  </>
);
