import type { ScopeField } from '../../reports/scope.ts';
import type { AttemptView } from '../attempts.ts';
import { Head, Value } from './parts.tsx';

type ScopeProps = { attempt?: AttemptView; earlier: boolean; refused: boolean };

export function Scope({ attempt, earlier, refused }: ScopeProps) {
  if (!attempt) {
    return (
      <section aria-label="Scope">
        <div class="heading">
          <h2>Scope</h2>
          <span class="soft">no approval or write so far</span>
        </div>
      </section>
    );
  }
  const { seq, tool, verdict, approval, needsApproval, fields } = attempt;
  const cell = (field?: ScopeField, both = false) => (
    <td colSpan={both ? 2 : 1} title={field?.time && field.lines[0]}>
      {field ? (field.time ?? <Value field={field} />) : <i class="soft">absent</i>}
    </td>
  );
  const differing = fields.filter(({ differs }) => differs).length;
  const agreement = approval
    ? differing
      ? `It differs in ${differing} of ${fields.length} fields.`
      : 'Every field is the same.'
    : needsApproval
      ? 'No approval covers it.'
      : 'It needs no approval.';
  return (
    <section aria-label="Scope">
      <div class="heading">
        <h2>Scope</h2>
        <span class="soft">
          {tool}, {earlier ? 'earlier, at' : 'at'} event {seq}
        </span>
      </div>
      <p>
        {verdict ? (
          <>
            <b class={refused ? 'failed' : undefined}>Write {verdict}.</b> {agreement}
          </>
        ) : (
          `Approval ${earlier ? 'was' : 'is'} asked for.`
        )}
      </p>
      <table class={approval && verdict ? 'scope paired' : 'scope'}>
        <Head
          columns={[
            'Field',
            ...(approval ? [verdict ? `Approval (${approval.state})` : 'Asked for'] : []),
            ...(verdict ? ['Attempted call'] : []),
          ]}
        />
        <tbody>
          {fields.map(({ path, approved, attempted, differs }) => (
            <tr key={path} class={differs && 'differs'}>
              <th>
                {approval && verdict && (differs ? '≠ ' : '= ')}
                {path}
              </th>
              {differs ? (
                <>
                  {cell(approved)}
                  {cell(attempted)}
                </>
              ) : (
                cell(approved ?? attempted, !!(approval && verdict))
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
