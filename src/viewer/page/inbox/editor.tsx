import { useState } from 'preact/hooks';
import { messageOf } from '../../../../events/errors.ts';
import { visible } from '../../../reports/text.ts';
import type { Field } from '../../inbox/thing.ts';
import { type Draft, type Editing, inputOf, scopeText } from './draft.ts';

const MOST_ROWS = 18;
const WRAPS_FROM = 60;
const rowsFor = (text: string) => Math.min(MOST_ROWS, text.split('\n').length + Math.floor(text.length / 200) + 1);

/** Pasted lines are joined, as a browser's own one-line field joins them. That field would not wrap a long text. */
const onOneLine = (text: string) => text.replace(/^\n+|\n+$/g, '').replace(/\n+/g, ' ');

type EditorProps = Editing & { fields: Field[]; draft: Draft };

export function Editor({ fields, draft, setDraft, setOpen }: EditorProps) {
  const [problem, setProblem] = useState<string>();
  const { typed, whole } = draft;
  const leaveOnEscape = ({ key, isComposing }: KeyboardEvent) => {
    if (key === 'Escape' && !isComposing) setOpen(false);
  };
  if (whole !== undefined) {
    return (
      <div class="editor card">
        <label>
          <span>All arguments, as JSON</span>
          <textarea
            class="value"
            rows={rowsFor(whole)}
            value={whole}
            onKeyDown={leaveOnEscape}
            onInput={(event) => setDraft({ typed, whole: event.currentTarget.value })}
          />
        </label>
      </div>
    );
  }
  const editWhole = () => {
    try {
      setDraft({ typed, whole: scopeText(fields, draft) });
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  return (
    <div class="editor card">
      {fields.map(([name, value], index) => {
        const { type, text, hint } = inputOf([name, value]);
        const shared = {
          id: `edit-${index}`,
          dir: 'auto' as const,
          value: typed.get(name) ?? text,
          onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
            const entered = type === 'line' ? onOneLine(currentTarget.value) : currentTarget.value;
            setDraft({ typed: new Map(typed).set(name, entered) });
          },
          onKeyDown: (event: KeyboardEvent) => {
            if (type === 'line' && event.key === 'Enter' && !event.isComposing) event.preventDefault();
            leaveOnEscape(event);
          },
        };
        return (
          <div key={name}>
            <label for={shared.id}>{visible(name)}</label> {hint && <span class="soft">({hint})</span>}
            {type === 'datetime-local' ? (
              <input type="datetime-local" {...shared} />
            ) : (
              <textarea
                rows={type === 'line' && shared.value.length < WRAPS_FROM ? 1 : rowsFor(shared.value)}
                {...shared}
              />
            )}
          </div>
        );
      })}
      <p>
        <button type="button" class="small" onClick={editWhole}>
          Edit as JSON
        </button>{' '}
        <span class="soft">to add or remove a field</span>
      </p>
      {problem && <p role="alert">{visible(problem)}</p>}
    </div>
  );
}
