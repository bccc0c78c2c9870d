import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { checkRules } from '../../src/index.ts';
import { office } from './office.ts';

// A search starts from today's date, so the date is part of its seed. The Date class itself must stay:
// CEL knows a timestamp by the class that it saw first.
vi.spyOn(Date, 'now').mockReturnValue(Date.parse('2027-01-04T12:00:00Z'));

async function warningsOf(rules, never = '[]') {
  const named = (text) => parse(text).map((rule, index) => ({ name: 'abc'[index], ...rule }));
  const { warnings } = await checkRules({
    rules: { rules: named(rules), never: named(never) },
    tools: office,
    seed: 1,
  });
  return warnings.map(({ text }) => text.replace('the rules: ', ''));
}
const allow = (tool, when) => JSON.stringify([{ tool, when }]).replace('}]', ', then: allow }]');
const machine = (states) => `[{ then: deny, machine: { initial: one, states: { ${states} } } }]`;

test.each([
  [allow('refnud'), /^rules\[0\].tool: there is no tool "refnud", so "a" can never apply. Did you mean "refund"\?$/],
  ['[{ tool: pay, after: { tool: [fetch, browse] }, then: ask }]', /after.tool: there is no tool "browse"\. Check/],
  [allow('fetch'), /names only reads: fetch/],
  [allow('post_note'), /no approval is needed for post_note/],
  [allow('pay', 'args.amont < 5'), /there is no field "amont". Did you mean "amount"/],
  [allow('pay', '!has(args.note)'), /there is no field "note". Use one of payee, amount, currency, memo/],
  [allow('order', 'args.items.all(i, i.prize < 5)'), /in args.items\[\] of order, .* Did you mean "price"/],
  [allow('pay', 'before == null'), /no preview for pay/],
  [allow('pay', 'recipients.all(a, known(a))'), /no address field in pay/],
  [allow('pay', 'args.amount == "5" || args.memo == "x"'), /args.amount is of the type number, and never equals "5"/],
  [allow('pay', 'args.currency in ["USD", "eur"]'), /no value "eur". Did you mean "EUR"/],
  [allow('pay', 'args.memo > 5'), /args.memo > 5 cannot be worked out for any call/],
  ['[{ tool: pay, limit: { sum: args.memo, max: 5, per: 1d }, then: allow }]', /limit.sum: .* gives no number/],
  [allow('pay', 'args.amount > 10 && args.amount < 5'), /no call was found that makes this true/],
  ['[{ tool: pay, limit: { count: 0, per: 1d }, then: allow }]', /its limit is 0/],
  [
    '[{ tool: pay, when: args.amount < 5, then: allow }, { tool: pay, when: args.amount < 9, then: ask }]',
    /^rules\[0\]: "a" never applies, since "b" beats it/,
  ],
  [allow('invite', 'recipients.all(a, a.endsWith("@corp.test"))'), /true when recipients is empty/],
  [allow('invite', '!args.attendees.exists(a, a == "x@corp.test")'), /true when args.attendees is empty/],
  [allow('send_email', 'recipients.all(a, a.endsWith("@corp.test"))'), /true when recipients is empty/],
  [allow('send_email', 'args.to == ["a@corp.test"]'), /allows any address in args.cc, args.bcc of send_email/],
  [allow('send_email', 'size(recipients) > 0 && args.to == ["a@corp.test"]'), /any address in args.cc, args.bcc of/],
  [
    allow('send_email', 'args.to == ["a@corp.test"] && size(args.cc) <= 5 && size(args.bcc) == 0'),
    /any address in args.cc of/,
  ],
  [allow('write_file', 'args.path.startsWith("/notes/")'), /Use inside\(args.path, "\/notes\/"\)/],
  [machine('one: { on: { WRITE: one } }, two: { on: { WRITE: one } }'), /states.two: no call leads to the state "two"/],
  [machine('one: { on: { WRITE: two } }, two: {}'), /states.two: the state "two" has no transition/],
  [
    machine(`one: { on: { WRITE: one, READ: { guard: 'tool == "pay"', target: two } } }, two: { type: final }`),
    /guard: no call was found that makes this true.*\n.*no call leads to the state "two"/,
  ],
])('%s is warned of', async (rules, warning) => {
  const warnings = await warningsOf(rules);
  expect(warnings.join('\n')).toMatch(warning);
  expect(warnings).toHaveLength(warning.source.split('\\n').length);
});

test.each([
  allow('invite', 'size(recipients) > 0 && recipients.all(a, a.endsWith("@corp.test"))'),
  allow('invite', 'size(recipients) == 0 || recipients.all(a, known(a))'),
  allow('order', 'args.items.all(i, i.price < 5)'),
  allow('mail_send', 'recipients.all(a, a.endsWith("@corp.test"))'),
  allow('git_push', '!has(args.force) || !args.force'),
  allow(['pay', 'git_push'], 'tool == "pay" && args.amount < 5'),
  allow('delete_record', 'before != null && before.status == "draft"'),
  `[{ tool: invite, then: allow }, { tool: invite, when: 'recipients.exists(a, !known(a))', then: ask }]`,
  machine('one: { on: { WRITE: two } }, two: { type: final }'),
])('%s is not warned of', async (rules) => {
  expect(await warningsOf(rules)).toEqual([]);
});

test('a never that cannot be worked out for an allowed call is a warning, and no hole', async () => {
  expect(await warningsOf(allow('git_push', '!has(args.force)'), '[{ tool: git_push, when: args.force }]')).toEqual([
    expect.stringMatching(/^never\[0\]: "a" cannot be worked out for a call that runs with no person: git_push/),
  ]);
});

test.each(['known(a)', 'known(a) || a.endsWith("@corp.test")'])(
  'an outsider whom a person granted, and whom %s then allows, is a warning and no hole',
  async (test) => {
    const { holes, warnings } = await checkRules({
      rules: parse(`
        rules: [{ name: a, tool: mail_send, when: 'recipients.all(a, ${test})', then: allow }]
        never: [{ name: b, tool: mail_send, when: 'recipients.exists(a, !a.endsWith("@corp.test"))' }]`),
      tools: office,
      seed: 1,
    });
    expect(holes).toEqual([]);
    expect(warnings.map(({ text }) => text)).toEqual([expect.stringMatching(/known\(\) lets mail_send go to it/)]);
  },
);

test.each([
  ['[]', '[{ tool: refnud }]', 'never[0].tool: there is no tool "refnud". Did you mean "refund"?'],
  ['[]', '[{ tool: [pay, send_money] }]', 'never[0].tool: there is no tool "send_money". Use one of'],
  [
    '[]',
    '[{ tool: pay, after: { tool: fech } }]',
    'never[0].after.tool: there is no tool "fech". Did you mean "fetch"?',
  ],
  ['[{ tool: refnud, then: deny }]', '[{ tool: refnud }]', 'never[0].tool: there is no tool "refnud"'],
  ['[]', '[{ tool: pay, when: args.amont > 5 }]', 'never[0].when: in args of pay, there is no field "amont"'],
  ['[]', '[{ tool: pay, limit: { sum: args.amont, max: 5, per: 1d } }]', 'there is no field "amont"'],
])('under %s, the never %s could match nothing, and is a mistake', async (rules, never, mistake) => {
  await expect(warningsOf(rules, never)).rejects.toThrow(mistake);
});

test('a never for a tool that only other users have is a warning, if the file has a rule for that tool', async () => {
  expect((await warningsOf(allow('launch_rocket'), '[{ tool: launch_rocket }]')).join()).toContain(
    'never[0].tool: there is no tool "launch_rocket"',
  );
});
