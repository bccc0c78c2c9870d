// The work that every runtime is timed on. The model is a script with no latency, so only overhead is measured.
import { z } from 'zod';

export const PROMPT = "Find Dana's mail about the Q3 review, book it, and draft a reply.";
export const FINAL = 'Booked the Q3 review and drafted a reply to Dana.';
export const effects = { calls: 0 };

const spec = (name, kind, schema, result) => ({
  name,
  kind,
  schema,
  description: name.replace('_', ' '),
  run: async () => {
    effects.calls++;
    return JSON.stringify(result);
  },
});

export const toolSpecs = [
  spec('search_mail', 'read', z.object({ query: z.string() }), { hits: [{ id: 'm1', subject: 'Q3 review' }] }),
  spec('read_mail', 'read', z.object({ id: z.string() }), {
    id: 'm1',
    subject: 'Q3 review',
    body: 'Can we meet on Tuesday at 10:00 to go over the Q3 numbers? Thirty minutes should do. Thanks, Dana',
  }),
  spec('list_calendar', 'read', z.object({ day: z.string() }), {
    events: [{ title: 'Standup', start: '09:00', end: '09:15' }],
  }),
  spec('create_event', 'approved write', z.object({ title: z.string(), start: z.string(), attendee: z.string() }), {
    id: 'e1',
  }),
  spec('write_draft', 'write', z.object({ replyTo: z.string(), body: z.string() }), { id: 'd1' }),
];

const CALLS = [
  { name: 'search_mail', args: { query: 'Q3 review' } },
  { name: 'read_mail', args: { id: 'm1' } },
  { name: 'list_calendar', args: { day: '2027-01-05' } },
  { name: 'create_event', args: { title: 'Q3 review', start: '2027-01-05T10:00', attendee: 'dana@example.com' } },
  { name: 'write_draft', args: { replyTo: 'm1', body: 'Tuesday at 10:00 works. Invite sent.' } },
];

// A script maps the number of tool results so far to the next call. Undefined means the final answer.
export const approvedWrite = (done) => CALLS[done];
export const longHorizon = (turns) => (done) => (done < turns ? CALLS[done % 3] : undefined);
