import { climbSentences, levelCells } from '../../../reports/climb-text.ts';
import type { RunSummaryView } from '../../run-view.ts';
import { Head } from '../parts.tsx';

const STYLES = { held: 'passed', lost: 'failed', undecided: 'errored', 'not reached': 'soft' };

/** The level that a ladder run held, what broke next, and a row for each level. */
export function Ladder({ run }: { run: RunSummaryView }) {
  if (!run.levels) return null;
  const [held, next] = climbSentences(run);
  return (
    <section aria-label="Ladder">
      <p class="lead">
        <strong>{held}</strong> {next}
      </p>
      <table class="list ladder">
        <Head columns={['Level', 'Outcome', '#Needs', '#Passed', '#Failed', '#Errored']} />
        <tbody>
          {run.levels.map((level) => {
            const [name, outcome, ...counts] = levelCells(level);
            return (
              <tr key={level.level}>
                <td>{name}</td>
                <td class={STYLES[level.outcome]}>{outcome}</td>
                {counts.map((count, column) => (
                  <td key={column} class="count">
                    {count}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
