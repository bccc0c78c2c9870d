import type { Call, Finding } from '../../../events/guard-events.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import type { Bounds } from './bounds.ts';
import { CONTENTS, type SearchStep, type Situation, subjectOfWrite } from './situation.ts';

// In a search with previews, all writes concern one thing, which has one of two contents.

const LOOK: Call = { tool: 'open', args: {}, resource: 'the thing' };
const otherThan = (content: string) => CONTENTS.find((other) => other !== content) ?? content;

/** What an inspection would find now. */
export const findingOf = ({ previews }: Bounds, { state, content }: Situation): Finding | undefined =>
  previews
    ? { began: state.seq, before: content, reads: [{ call: LOOK, digest: content }], thing: content }
    : undefined;

export function changeSteps({ previews, writes }: Bounds): SearchStep[] {
  if (!previews) return [];
  return [
    { words: 'the thing changes', shift: ({ content }) => ({ content: otherThan(content) }), decide: () => [] },
    {
      words: 'the agent reads the thing',
      helps: true,
      decide: ({ state, content }) => [
        { type: 'read.succeeded', data: { call: LOOK, began: state.seq, chars: 0, digest: content, baseline: true } },
      ],
    },
    ...writes.map(
      (write): SearchStep => ({
        words: `the guard sees what ${write.tool} ${write.item} has left`,
        decide({ state, content }) {
          const { value, context } = writeOf(state, subjectOfWrite(write));
          if (value !== 'done' || context.left) return [];
          const reads = [{ call: LOOK, from: otherThan(content), digest: content }];
          return [{ type: 'write.observed', data: { id: context.id, left: content, reads } }];
        },
      }),
    ),
  ];
}
