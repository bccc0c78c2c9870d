import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { ApprovalView } from '../../../snapshots/approvals.ts';

export type ShownApproval = ApprovalView & { conversation: string };

/** A request with its scope and preview, in plain text. */
export type DescribeApproval = (approval: ShownApproval) => string;

/**
 * Some clients accept or decline a form by themselves, so neither says anything of a person. The decision is a required
 * field with no default. Its first choice decides nothing, since a client may select that one in advance.
 */
export function formFor(request: string): ElicitRequestFormParams {
  // Some clients draw the message as Markdown, in which a model's text could hide a part of itself.
  const longestRun = (request.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return {
    message: `Interlock: do you grant this request?\n\n${fence}\n${request}\n${fence}`,
    requestedSchema: {
      type: 'object',
      properties: {
        decision: { type: 'string', title: 'Your decision', enum: ['later', 'grant', 'reject'] },
        reason: { type: 'string', title: 'Reason (optional)' },
      },
      required: ['decision'],
    },
  };
}

const decided = z.object({
  action: z.literal('accept'),
  content: z.object({ decision: z.enum(['grant', 'reject']), reason: z.string().trim().catch('') }),
});

/** What the person chose. Any other answer leaves the request pending. */
export const choiceIn = (answer: unknown) => decided.safeParse(answer).data?.content;
