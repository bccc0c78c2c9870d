import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import { z } from 'zod';

const FORMS = {
  request: {
    question: 'do you grant this request?',
    title: 'Your decision',
    choices: ['grant', 'reject'],
    more: { reason: { type: 'string', title: 'Reason (optional)' } },
  },
  gate: {
    question: 'does this tool go live?',
    title: 'Go live for how long?',
    choices: ['1h', '1d', '7d', '30d', 'no'],
    more: {},
  },
} as const;

/** A person is asked to decide a request and, after a tool's dry run, whether it passes the gate. */
export type FormKind = keyof typeof FORMS;

/**
 * Some clients accept or decline a form by themselves, so neither says anything of a person. The decision is a required
 * field with no default. Its first choice decides nothing, since a client may select that one in advance.
 */
export function formFor(kind: FormKind, text: string): ElicitRequestFormParams {
  const { question, title, choices, more } = FORMS[kind];
  // Some clients draw the message as Markdown, in which a model's text could hide a part of itself.
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return {
    message: `Interlock: ${question}\n\n${fence}\n${text}\n${fence}`,
    requestedSchema: {
      type: 'object',
      properties: { decision: { type: 'string', title, enum: ['later', ...choices] }, ...more },
      required: ['decision'],
    },
  };
}

/** What the person chose. Any other answer decides nothing. */
export function choiceIn(kind: FormKind, answer: unknown) {
  const content = z.object({ decision: z.enum(FORMS[kind].choices), reason: z.string().trim().catch('') });
  return z.object({ action: z.literal('accept'), content }).safeParse(answer).data?.content;
}
