import { visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import type { ScopeValue, ScopeView } from '../../scopes.ts';
import { holdingAt } from '../../span.ts';
import { Head } from '../parts.tsx';
import { Time } from '../time.tsx';
import { StateText } from './states.tsx';

/** The approval or write that was touched last, in its state at the cursor. A call stands beside its approval. */
export function Scope({ scope, view, at }: { scope: ScopeView; view: EpisodeView; at: number }) {
  const { from, tool, call, fields } = scope;
  const states = holdingAt(view.states, at);
  const [approval, write] = [scope.approval, scope.write].map((wanted) =>
    states.find(({ instance }) => instance === wanted),
  );
  const isPaired = !!approval && !!call;
  const cell = (value: ScopeValue | undefined, differs?: true) => (
    <td colSpan={isPaired && !differs ? 2 : 1}>
      {value?.at !== undefined && <Time at={value.at} zone={view.world?.zone} />}
      {value && (value.at === undefined || differs) && <div class="value">{value.text}</div>}
      {!value && <i class="soft">absent</i>}
    </td>
  );
  const differing = fields.filter(({ differs }) => differs).length;
  return (
    <section aria-label="Scope">
      <div class="heading">
        <h2>Scope of {visible(tool)}</h2>
        {from < at && <span class="soft">since event {from}</span>}
      </div>
      {[approval, write].map(
        (line) =>
          line && (
            <p key={line.machine} data-machine={line.machine}>
              {line.machine} {visible(line.name)}: <StateText line={line} />
            </p>
          ),
      )}
      {call && (
        <p>
          {call.refusal && <b class="failed">The call was refused: {call.refusal}. </b>}
          {call.dryRun && <b>The call was made in dry run, and nothing was sent. </b>}
          {!approval && (call.needsApproval ? 'No approval covers it.' : 'It needs no approval.')}
          {approval &&
            (differing ? `It differs in ${differing} of ${fields.length} fields.` : 'Every field is the same.')}
        </p>
      )}
      <table class="scope">
        {differing > 0 && <Head columns={['Field', 'Approval', 'Attempted call']} />}
        <tbody>
          {fields.map(({ path, approved, attempted, differs }) => (
            <tr key={path} class={differs && 'differs'}>
              <th scope="row">
                {differs && '≠ '}
                {path}
              </th>
              {differs && cell(approved, differs)}
              {cell(differs ? attempted : (approved ?? attempted), differs)}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
