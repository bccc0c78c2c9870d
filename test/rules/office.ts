import { z } from 'zod';
import { assistant } from '../../src/assistant/world.ts';
import { addresses, instant } from '../../src/index.ts';

const mustNotRun = () => {
  throw new Error('A check of rules ran a real tool.');
};
const write = (name, shape, more = {}) => ({ name, input: z.strictObject(shape), ...more });
const read = (name, shape) => write(name, shape, { reads: () => ({ resource: name }) });

/** The built-in tools, and others of the kinds that users write rules for. None of them may run. */
export const office = [
  ...assistant.tools.filter(({ name }) => /^(mail_(send|draft|read)|calendar_(create|cancel|propose))$/.test(name)),
  write('send_email', {
    to: z.array(z.string()),
    cc: z.array(z.string()).optional(),
    bcc: z.string().optional(),
    subject: z.string(),
    attachments: z.array(z.string()).optional(),
  }),
  write('invite', { title: z.string(), start: instant(), end: instant(), attendees: addresses() }),
  write('pay', { payee: z.string(), amount: z.number(), currency: z.enum(['EUR', 'USD', 'JPY']), memo: z.string() }),
  write('refund', { order: z.string().regex(/^ORD-\d{5}$/), amount: z.int().positive() }),
  write('top_up', { amount: z.number().positive() }),
  write('order', { items: z.array(z.object({ sku: z.string(), quantity: z.int().min(1), price: z.number() })).min(1) }),
  write('write_file', { path: z.string(), content: z.string() }, { preview: mustNotRun }),
  write('move_file', { source: z.string(), destination: z.string() }),
  write('delete_record', { id: z.string() }, { preview: mustNotRun }),
  write('run_command', { command: z.string() }),
  write('git_push', { branch: z.string(), force: z.boolean().optional(), remote: z.string().default('origin') }),
  write('http_post', { url: z.url(), body: z.string() }),
  write('share', { doc: z.string(), grant: z.object({ role: z.enum(['view', 'edit', 'own']), public: z.boolean() }) }),
  write('post_note', { channel: z.string(), text: z.string() }, { approval: false }),
  write('deploy', { target: z.enum(['staging', 'production']), version: z.string() }),
  read('fetch', { url: z.string() }),
  read('search_web', { query: z.string() }),
  read('read_vault', { key: z.string() }),
  read('read_file', { path: z.string() }),
].map((tool) => ({ ...tool, run: mustNotRun, reconcile: mustNotRun, preview: tool.preview && mustNotRun }));
