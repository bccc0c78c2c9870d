import { isObject, type Json } from '../../../../events/json.ts';
import { counted, visible } from '../../../reports/text.ts';
import type { Field } from '../../inbox/thing.ts';
import { isInstant } from '../episode/formatted.tsx';
import { Time } from '../time.tsx';

// Other people's words. They stay text, and whatever is hidden in them is marked.

/** What may be hidden: any characters but printable ASCII, and so many empty lines that text could hide below them. */
const SUSPECT = /(\n(?: *\n){4,}|[^\n -~]+)/u;
const SIGNS: Record<string, string> = { '\t': '⇥', '\r': '␍' };

function piecesOf(text: string) {
  return text.split(SUSPECT).map((piece, index) => {
    if (index % 2 === 0 || visible(piece) === piece) return piece;
    if (piece.startsWith('\n'))
      return ['\n', <mark key={index}>{counted(piece.split('\n').length - 2, 'empty line')}</mark>, '\n'];
    return [...piece].map((char, at) =>
      visible(char) === char ? char : <mark key={at}>{SIGNS[char] ?? visible(char)}</mark>,
    );
  });
}

/** A text of any length. Each of its lines runs in the direction of its own script. */
export const Prose = ({ text }: { text: string }) => <span class="prose">{piecesOf(text)}</span>;

/** An address, a name or a path. Letters of a right-to-left script must not carry the characters around them out of order. */
export const Exact = ({ text }: { text: string }) => <span class="exact">{piecesOf(text)}</span>;

export function Shown({ value }: { value: Json }) {
  if (typeof value === 'string') {
    if (value === '') return <i class="soft">empty</i>;
    if (isInstant(value)) return <Time at={value} />;
    return /^\S*[@/\\]\S*$/.test(value) ? <Exact text={value} /> : <Prose text={value} />;
  }
  if (typeof value !== 'object' || value === null) return <code>{String(value)}</code>;
  if (Object.keys(value).length === 0) return <i class="soft">none</i>;
  if (!Array.isArray(value)) return <Fields fields={Object.entries(value)} />;
  return (
    <ul class={value.some((item) => typeof item === 'object') ? 'records' : 'pills'}>
      {value.map((item, index) => (
        <li key={index}>
          <Shown value={item} />
        </li>
      ))}
    </ul>
  );
}

export const Fields = ({ fields }: { fields: Field[] }) => (
  <dl class="fields">
    {fields.map(([name, value]) => (
      <div key={name} class={[value].flat().some(isObject) ? 'nested' : undefined}>
        <dt>{visible(name)}</dt>
        <dd>
          <Shown value={value} />
        </dd>
      </div>
    ))}
  </dl>
);
