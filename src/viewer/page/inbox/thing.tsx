import type { Line } from '../../../reports/lines.ts';
import { counted, visible } from '../../../reports/text.ts';
import type { DiffLine, DiffPart } from '../../inbox/diff.ts';
import type { Change, Thing } from '../../inbox/thing.ts';
import { SideBySide } from './side-by-side.tsx';
import { Exact, Fields, Prose, Shown } from './text.tsx';

/** A request as the thing that it is: a mail, an event, a changed text, or else its fields. */
export function ThingView({ thing: { mail, change, fields, notifies } }: { thing: Thing }) {
  const hasFields = fields.length > 0;
  // Beside a mail or an event, the other fields are details. Otherwise they say what the change is to.
  const isDetail = mail || change?.kind === 'event' || change?.kind === 'record';
  return (
    <>
      {mail && <Letter mail={mail} />}
      {!isDetail && hasFields && (
        <div class="card">
          <Fields fields={fields} />
        </div>
      )}
      {change && <ChangeView change={change} />}
      {notifies?.length === 0 && <p class="soft">Nobody is sent mail.</p>}
      {notifies && notifies.length > 0 && (
        <div class="notice">
          <p>This write sends mail to {counted(notifies.length, 'address', 'addresses')}:</p>
          <Addresses list={notifies} />
        </div>
      )}
      {isDetail && hasFields && (
        <div class="other-fields">
          <h3>Also in the call</h3>
          <Fields fields={fields} />
        </div>
      )}
      {!mail && !change && !hasFields && <p class="soft">The call has no arguments.</p>}
    </>
  );
}

const Addresses = ({ list }: { list: string[] }) => (
  <ul class="pills">
    {list.map((address, index) => (
      <li key={index}>
        <Exact text={address} />
      </li>
    ))}
  </ul>
);

const MANY_RECIPIENTS = 5;

const Letter = ({ mail: { recipients, subject, body, thread } }: { mail: NonNullable<Thing['mail']> }) => (
  <article class="letter" aria-label="Mail">
    <dl class="fields">
      {recipients.map(([name, list]) => (
        <div key={name} class={list.length >= MANY_RECIPIENTS ? 'many' : undefined}>
          <dt>
            {name} {list.length >= MANY_RECIPIENTS && <b>({list.length})</b>}
          </dt>
          <dd>{list.length > 0 ? <Addresses list={list} /> : <i class="soft">nobody</i>}</dd>
        </div>
      ))}
      <div>
        <dt>subject</dt>
        <dd>
          <b>
            <Prose text={subject} />
          </b>
        </dd>
      </div>
    </dl>
    <div class="body">
      <Prose text={body} />
    </div>
    {Array.isArray(thread) && (
      <details>
        <summary>It answers a thread of {counted(thread.length, 'received message')}</summary>
        <Shown value={thread} />
      </details>
    )}
  </article>
);

function ChangeView({ change }: { change: Change }) {
  if (change.kind === 'event' || change.kind === 'record') return <SideBySide change={change} />;
  return (
    <section class="difference" aria-label="Change">
      <h3>{visible(change.headline)}</h3>
      {change.kind === 'text' ? (
        change.parts.map((part, index) => <Part key={index} part={part} />)
      ) : (
        <TerminalLines lines={change.lines} />
      )}
    </section>
  );
}

function Part({ part: { lines, isFolded } }: { part: DiffPart }) {
  const rows = lines.map((line) => <DiffRow key={line.number} line={line} />);
  if (!isFolded) return <>{rows}</>;
  return (
    <details>
      <summary>{counted(lines.length, 'unchanged line')}</summary>
      {rows}
    </details>
  );
}

const SIGNS = { added: '+', removed: '−', kept: '' };

const DiffRow = ({ line: { side, number, pieces, note } }: { line: DiffLine }) => (
  <div class={`line ${side}`}>
    <span class="number">{number}</span>
    <span class="sign">{SIGNS[side]}</span>
    <span class="prose">
      {pieces.map((piece, index) => (index % 2 === 1 && piece ? <b key={index}>{piece}</b> : piece))}
      {note && <mark>{note}</mark>}
    </span>
  </div>
);

const TerminalLines = ({ lines }: { lines: Line[] }) => (
  <>
    {lines.map(({ text, tone }, index) => (
      <div key={index} class={`terminal ${tone ?? ''}`}>
        {text}
      </div>
    ))}
  </>
);
