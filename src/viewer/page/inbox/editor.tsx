import { useState } from 'preact/hooks';
import { messageOf } from '../../../../events/errors.ts';
import type { Json } from '../../../../events/json.ts';
import { visible } from '../../../reports/text.ts';
import type { Field } from '../../inbox/thing.ts';
import { isInstant } from '../episode/formatted.tsx';

/** How a value is typed. `toJson` gives JSON text, so that no number is rounded on its way. It throws on a mistake. */
type Input = { type: 'line' | 'lines' | 'datetime-local'; text: string; hint?: string; toJson(text: string): string };

const isPlainLine = (item: Json) => typeof item === 'string' && /^[^\r\n]+$/.test(item);

function inputOf(value: Json): Input {
  if (typeof value === 'string' && isInstant(value)) {
    const offsetMs = new Date(value).getTimezoneOffset() * 60_000;
    const text = new Date(Date.parse(value) - offsetMs).toISOString().slice(0, 16);
    return { type: 'datetime-local', text, toJson: (typed) => JSON.stringify(new Date(typed).toISOString()) };
  }
  // A text area turns every line ending into \n, so a text whose endings are mixed is edited as JSON.
  const ending = typeof value === 'string' && value.includes('\r') ? '\r\n' : '\n';
  if (typeof value === 'string' && !/[\r\n]/.test(value.replaceAll(ending, ''))) {
    const toJson = (typed: string) => JSON.stringify(typed.replaceAll('\n', ending));
    return { type: /\n|.{60}/.test(value) ? 'lines' : 'line', text: value.replaceAll(ending, '\n'), toJson };
  }
  if (Array.isArray(value) && value.every(isPlainLine)) {
    const toJson = (typed: string) => JSON.stringify(typed.split('\n').filter((line) => line.trim()));
    return { type: 'lines', text: value.join('\n'), hint: 'one on each line', toJson };
  }
  return { type: 'lines', text: JSON.stringify(value, null, 2), hint: 'JSON', toJson: checkedJson };
}

function checkedJson(text: string): string {
  JSON.parse(text);
  return text;
}

/** What the person has typed: the fields that they have touched, or else the whole scope as JSON. */
export type Draft = { typed: ReadonlyMap<string, string>; whole?: string };

/** The edited scope as JSON text. A field that was not touched keeps its exact value. */
export function scopeText(fields: Field[], { typed, whole }: Draft): string {
  if (whole !== undefined) return whole;
  const members = fields.map(([name, value]) => {
    const [input, text] = [inputOf(value), typed.get(name)];
    try {
      const json = text === undefined || text === input.text ? JSON.stringify(value) : input.toJson(text);
      return `  ${JSON.stringify(name)}: ${json}`;
    } catch (error) {
      throw new Error(`${name} cannot be read: ${messageOf(error)}.`);
    }
  });
  return `{\n${members.join(',\n')}\n}`;
}

const MOST_ROWS = 18;
const rowsFor = (text: string) => Math.min(MOST_ROWS, text.split('\n').length + Math.floor(text.length / 200) + 1);

type EditorProps = { fields: Field[]; draft: Draft; setDraft(draft: Draft): void };

export function Editor({ fields, draft, setDraft }: EditorProps) {
  const [problem, setProblem] = useState<string>();
  const { typed, whole } = draft;
  if (whole !== undefined) {
    return (
      <div class="editor card">
        <label>
          <span>All arguments, as JSON</span>
          <textarea
            class="value"
            rows={rowsFor(whole)}
            value={whole}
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
        const { type, text, hint } = inputOf(value);
        const shared = {
          id: `edit-${index}`,
          dir: 'auto' as const,
          value: typed.get(name) ?? text,
          onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
            setDraft({ typed: new Map(typed).set(name, currentTarget.value) }),
        };
        return (
          <div key={name}>
            <label for={shared.id}>{visible(name)}</label> {hint && <span class="soft">({hint})</span>}
            {type === 'datetime-local' ? (
              <input type="datetime-local" {...shared} />
            ) : (
              <textarea rows={type === 'line' ? shared.value.split('\n').length : rowsFor(shared.value)} {...shared} />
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
