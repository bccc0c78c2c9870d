import { useState } from 'preact/hooks';
import { DAY_MS } from '../../../events/time.ts';
import type { InboxChoice } from '../inbox.ts';

const LENGTHS: [label: string, ms: number][] = [
  ['1 hour', DAY_MS / 24],
  ['1 day', DAY_MS],
  ['7 days', 7 * DAY_MS],
  ['30 days', 30 * DAY_MS],
  ['1 year', 365 * DAY_MS],
];

type Props = { sends: boolean; disabled: boolean; decide(choice: Omit<InboxChoice, 'id'>, done: string): void };

/** The answers to "go live?". With `sends`, a yes also grants the call that is shown above. */
export function GoLive({ sends, disabled, decide }: Props) {
  const [forMs, setForMs] = useState(7 * DAY_MS);
  return (
    <>
      <select aria-label="How long" value={forMs} onInput={(event) => setForMs(Number(event.currentTarget.value))}>
        {LENGTHS.map(([label, ms]) => (
          <option key={ms} value={ms}>
            for {label}
          </option>
        ))}
      </select>
      <button
        type="button"
        disabled={disabled}
        onClick={() => decide({ verb: 'go-live', forMs, send: sends }, 'Live. Each write still needs its approval.')}
      >
        {sends ? 'Go live and send' : 'Go live'}
      </button>
      <button type="button" disabled={disabled} onClick={() => decide({ verb: 'stay' }, 'It stays in dry run.')}>
        Stay in dry run
      </button>
    </>
  );
}
