import { number } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import type { Cursor } from './cursor.ts';

type ToolbarProps = {
  view: EpisodeView;
  cursor: Cursor;
  isRead: boolean;
  switchTo(read: boolean): void;
};

export function Toolbar({ view: { length, failedAt }, cursor: { at, move }, isRead, switchTo }: ToolbarProps) {
  const step = (label: string, glyph: string, to: number) => (
    <button type="button" aria-label={label} title={label} onClick={() => move(to)}>
      {glyph}
    </button>
  );
  return (
    <div class="toolbar">
      <span class="group">
        <button type="button" aria-pressed={!isRead} onClick={() => switchTo(false)}>
          Step through
        </button>
        <button type="button" aria-pressed={isRead} onClick={() => switchTo(true)}>
          Read as a conversation
        </button>
      </span>
      {!isRead && (
        <>
          <span class="group">
            {step('First event', '«', 1)}
            {step('Previous event', '←', at - 1)}
            {step('Next event', '→', at + 1)}
            {step('Last event', '»', length)}
          </span>
          <b class="position" aria-live="polite">
            Event {number(at)} of {number(length)}
          </b>
          <input
            type="range"
            aria-label="Event"
            min={1}
            max={length}
            value={at}
            onInput={({ currentTarget }) => move(currentTarget.valueAsNumber)}
          />
          <span class="keys soft">
            <kbd>←</kbd>
            <kbd>→</kbd> event <kbd>↑</kbd>
            <kbd>↓</kbd> row{' '}
            {failedAt && (
              <>
                <kbd>f</kbd> failure{' '}
              </>
            )}
            <kbd>c</kbd> conversation <kbd>Esc</kbd> back
          </span>
        </>
      )}
    </div>
  );
}
