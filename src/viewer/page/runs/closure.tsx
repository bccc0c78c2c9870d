import { closureText } from '../../../reports/results.ts';
import { visible } from '../../../reports/text.ts';
import type { ClosureView, LibraryIndex } from '../../library.ts';
import { useDocument } from '../documents.ts';

type ListedRun = LibraryIndex['runs'][number];

export function Closure({
  run: { runId, agent },
  index,
  own,
}: {
  run: Pick<ListedRun, 'runId' | 'agent'>;
  index: LibraryIndex;
  own?: true;
}) {
  // It is asked for again whenever a run begins or ends.
  const stamp = `${index.runs.length}.${index.runs.filter(({ status }) => status === 'completed').length}`;
  const { data, error } = useDocument<ClosureView>('closure', { run: runId, stamp });
  if (!data) return <p class="soft">{visible(error ?? 'Reading closure…')}</p>;
  return (
    <p>
      <span class="dots" aria-hidden="true">
        {'●'.repeat(data.counted.length).padEnd(4, '○')}
      </span>{' '}
      {closureText(agent, data)}{' '}
      {own && (
        <span class="soft">
          {data.reason ? `This run is not counted: ${visible(data.reason)}.` : 'This run counts.'}
        </span>
      )}
    </p>
  );
}
