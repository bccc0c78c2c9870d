import { useState } from 'preact/hooks';
import { groupBy } from '../../../../events/group.ts';
import { number, visible } from '../../../reports/text.ts';
import type { StateLine } from '../../states.ts';

const ORDER = ['episode', 'workflow', 'stray write', 'approval', 'write', 'freshness', 'gate', 'rule'];

/** A conversation may have any number of these. Only those that changed last are shown at first. */
const MANY = ['approval', 'write', 'freshness', 'stray write'];
const FEW = 3;

/** Every machine's state at the cursor, as `interlock show --at` prints it. `lines` come oldest first. */
export function States({ lines, at }: { lines: StateLine[]; at: number }) {
  const [showsAll, showAll] = useState(false);
  const groups = groupBy(lines, ({ machine }) => machine);
  const shown = ORDER.flatMap((machine) => {
    const own = groups.get(machine) ?? [];
    return (showsAll || !MANY.includes(machine) ? own : own.slice(-FEW)).toSorted((a, b) => a.instance - b.instance);
  });
  return (
    <section aria-label="States">
      <div class="heading">
        <h2>States after event {number(at)}</h2>
        {(showsAll || shown.length < lines.length) && (
          <button type="button" class="small" onClick={() => showAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show ${number(lines.length - shown.length)} more`}
          </button>
        )}
      </div>
      {lines.length === 0 && <p class="soft">No approval or write is open.</p>}
      <table class="states">
        <tbody>
          {shown.map((line, index) => (
            <tr key={line.instance} data-machine={line.machine} class={line.from === at ? 'changed' : undefined}>
              <th scope="row">
                <span class={line.machine === shown[index - 1]?.machine ? 'unseen' : undefined}>{line.machine}</span>
              </th>
              <td>
                {line.name && `${visible(line.name)}: `}
                <StateText line={line} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export const StateText = ({ line: { state, note, wrong } }: { line: StateLine }) => (
  <>
    <b class={wrong && 'failed'}>{visible(state)}</b>
    {note && <span class={wrong ? 'failed' : 'soft'}> ({visible(note)})</span>}
  </>
);
