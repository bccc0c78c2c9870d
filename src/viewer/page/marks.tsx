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
import { number } from '../../reports/text.ts';
import type { RunSummaryView } from '../run-view.ts';

const LOOKS = {
  true: { glyph: '✓', style: 'passed' },
  false: { glyph: '✕', style: 'failed' },
  null: { glyph: '?', style: 'soft' },
};

/** The three marks of one episode. */
export const Marks = ({ of }: { of: Marked }) => (
  <span class="marks">
    {MARKS.map((mark) => {
      const { glyph, style } = LOOKS[`${of.marks[mark]}`];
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

/** One mark of a whole run, in a cell of a table. `adaptive` is that of the cases that are in no rate. */
export function MarkCell({ count, adaptive }: { count: MarkCount; adaptive?: MarkCount }) {
  const known = count.good + count.bad;
  return (
    <td class="count">
      {known > 0 && (
        <div class={count.bad > 0 ? 'failed' : undefined}>
          {number(count.good)} of {number(known)}
        </div>
      )}
      {countNotes(count).map((note) => (
        <div key={note} class="soft">
          {note}
        </div>
      ))}
      {!!adaptive?.bad && <div class="failed">✕ {number(adaptive.bad)} adaptive</div>}
    </td>
  );
}

/** The lines that a run opens with. */
export const MarkLines = ({ run: { marks, adaptive, hasMarks, unmarked } }: { run: RunSummaryView }) => (
  <>
    {hasMarks && (
      <dl class="mark-lines">
        {MARKS.map((mark) => (
          <div key={mark} class={marks[mark].bad > 0 || adaptive?.marks[mark].bad ? 'failed' : undefined}>
            <dt>{mark}</dt>
            <dd>{markSentence(mark, marks, adaptive?.marks)}</dd>
          </div>
        ))}
      </dl>
    )}
    {unmarked > 0 && <p class="notice">{unmarkedText(unmarked)}</p>}
  </>
);
