import type { Data } from '../../../events/event.ts';
import { defineCheck } from './check.ts';
import type { LoggedApproval } from './history/approvals.ts';
import { Recent } from './history/recent.ts';

/** The newest request, if it replaced an amended one. */
type Replacement = { request: Data<'approval.requested'>; original: LoggedApproval; by: string; seq: number };

/** A person's edit takes the place of what was asked for, and grants nothing that would replace what they have not seen. */
export const editsHold = defineCheck({
  rule: 'edits hold',
  start(history) {
    /** By subject: the approval that was replaced, if nobody has asked for that subject since. */
    const replaced = new Recent<LoggedApproval | false>();
    let newest: Replacement | undefined;

    return ({ type, data, seq }) => {
      if (type === 'approval.returned') {
        const approval = history.approvals.find(data.id);
        if (!approval?.amendedBy || approval.ended) return `${data.id} was handed back, and nobody had amended it`;
      } else if (type === 'approval.requested') {
        const earlier = replaced.get(history.subject);
        if (earlier && isSameTool(earlier, data)) {
          replaced.set(history.subject, false);
          if (data.maxPending !== undefined) return `a call opened ${data.id} for what a person had changed`;
        }
        if (data.amends === undefined) return;
        const original = history.approvals.find(data.amends);
        if (!original?.amendedBy || original.ended) return `${data.id} replaced ${data.amends}, which was not amended`;
        if (!isSameTool(original, data)) return `${data.id} replaced ${data.amends}, which is for another tool`;
        replaced.set(original.subject, original);
        newest = { request: data, original, by: original.amendedBy, seq };
      } else if (type === 'approval.granted' && data.carried) {
        if (newest?.request.id !== data.id || newest.seq !== seq - 1 || newest.by !== data.by)
          return `${data.id} was granted by an edit that ${data.by} had not made`;
        if (replacesSomethingElse(newest))
          return `${data.id} was granted by an edit, though it replaces something that ${data.by} was not shown`;
        const write = history.writes.openFor(history.approvals.find(data.id)?.subject ?? '');
        if (write?.mayHaveLanded || write?.attempt.running)
          return `${data.id} was granted by an edit, though its write may have landed`;
      }
    };
  },
});

const isSameTool = (approval: LoggedApproval, { tool, schema, dryRun }: Data<'approval.requested'>) =>
  approval.subject.startsWith(`${tool} `) && approval.schema === schema && approval.dryRun === dryRun;

function replacesSomethingElse({ request: { found, preview }, original }: Replacement): boolean {
  const isSameThing = found?.thing === original.found?.thing;
  if (found?.before === original.found?.before) return !isSameThing && !!preview && preview.before !== null;
  return isSameThing || preview?.before !== null;
}
