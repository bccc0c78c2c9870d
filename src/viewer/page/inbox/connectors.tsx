import { useState } from 'preact/hooks';
import { visible } from '../../../reports/text.ts';
import type { Choice } from '../../inbox/decide.ts';
import type { InboxDocument } from '../../inbox/inbox.ts';
import { timeText } from '../time.tsx';
import { HowLong, USUAL_LIVE_MS } from './how-long.tsx';
import type { Decide } from './live.ts';

type Connector = InboxDocument['connectors'][number];
type Props = { connector: Connector; decide: Decide };

const liveUntil = (until = '') => `Live until ${timeText({ at: until, format: 'dated' })}`;

function stateText({ state, until }: Connector): string {
  if (state === 'live') return liveUntil(until);
  return {
    'dry-run': 'Dry run: nothing is sent',
    lapsed: 'Lapsed: its end date has passed',
    disabled: 'Off: no write starts',
  }[state];
}

/** A connector's gate. Switching it on again leads to dry run, so one click never starts real writes. */
export function ConnectorSwitch({ connector, decide }: Props) {
  const { conversation: id, state, tools } = connector;
  const [problem, setProblem] = useState<string>();
  const [forMs, setForMs] = useState(USUAL_LIVE_MS);
  const isOn = state !== 'disabled';
  const choose = async (choice: Choice) => {
    const answer = await decide(choice);
    setProblem(answer.ok ? undefined : answer.message);
  };
  return (
    <li class={`connector ${state}`}>
      <details>
        <summary>
          <b>{visible(id)}</b> <span class="state">{stateText(connector)}</span>
        </summary>
        {!isOn && <p class="soft">Switching it on takes every tool back to dry run.</p>}
        {isOn && !tools.some(({ checked }) => checked) && (
          <p class="soft">A tool can go live after a granted dry run and a passed check.</p>
        )}
        {isOn &&
          tools.map(({ name, state, until, checked }) => (
            <p key={name} class="tool">
              <span>
                {visible(name)}{' '}
                <span class="soft">
                  {until ? liveUntil(until) : state === 'refused' ? 'Not live any more' : 'Dry run'}
                </span>
              </span>
              <button
                type="button"
                disabled={!checked}
                aria-label={`${until ? 'Renew' : 'Go live'}: ${visible(name)}`}
                onClick={() => choose({ verb: 'enable', id, tool: name, forMs })}
              >
                {until ? 'Renew' : 'Go live'}
              </button>
            </p>
          ))}
        {isOn && tools.length > 0 && (
          <p class="tool">
            <span class="soft">How long a tool stays live</span>
            <HowLong label={`Time live on ${visible(id)}`} ms={forMs} set={setForMs} />
          </p>
        )}
      </details>
      <button
        type="button"
        role="switch"
        aria-checked={isOn}
        aria-label={`Writes of ${visible(id)}`}
        title={isOn ? 'Stop its writes' : 'Back to dry run'}
        onClick={() => choose({ verb: isOn ? 'disable' : 'reset', id })}
      />
      {problem && (
        <p role="alert" class="notice alarm">
          {visible(problem)}
        </p>
      )}
    </li>
  );
}
