import { z } from 'zod';
import { conversationStream } from '../../events/streams.ts';
import { DEFAULTS, guardOver } from '../../src/guard/guard.ts';
import { openLedger } from '../../src/guard/ledger.ts';
import { adoptStoreRules } from '../../src/guard/store-commands.ts';
import { addresses, NotAppliedError, openApprover, StaleError } from '../../src/index.ts';
import { seeded } from '../../src/scenarios/random.ts';
import { rule } from '../guard/rules-fixture.ts';

export const SECRET = 'Zo\u00eb"Quill';
const WORDS = ['plan', 'lunch', 'memo', `ask ${SECRET}`, SECRET.toUpperCase(), JSON.stringify({ who: SECRET })];
const MINUTE = 60_000;

const watchful = {
  initial: 'calm',
  states: {
    calm: { on: { READ: { guard: 'tool == "open" && args.path.startsWith("ask")', target: 'wary' }, WRITE: 'calm' } },
    wary: {
      on: { READ: { guard: 'args.path == "plan"', target: 'calm' }, WRITE: { guard: 'tool != "pay"', target: 'wary' } },
    },
  },
};
const RULES = [
  rule('allow', 'small', {
    tool: 'pay',
    when: 'size(args.memo) < 14',
    limit: { sum: 'args.amount', max: 9, per: '3h' },
  }),
  rule('allow', 'familiar', { tool: 'send', when: 'recipients.all(a, known(a))', limit: { count: 3, per: '2h' } }),
  rule('allow', 'short', { tool: 'save', when: 'before == null || size(before) < 6' }),
  rule('ask', 'careful', { tool: 'note', after: { tool: 'open', when: 'size(args.path) > 5', within: '20m' } }),
  rule('deny', 'watchful', { machine: watchful }),
];
const NAMING = rule('deny', `not ${SECRET}`, { tool: 'send', when: `args.body.contains('${SECRET}')` });

/** What lies outside a store. Two stores that get copies of it can be played on alike. */
export const newOutside = () => ({ at: Date.UTC(2027, 2, 1), files: {}, asked: [] });

/**
 * Two connectors under the store's rules do random things, many of them with the secret. In the end nothing is open. It
 * gives each answer, and the states of the rules. With `naming`, some of the rules on the way mention the secret too.
 */
export async function work(store, outside, { seed, steps, naming }) {
  const random = seeded(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const word = () => pick(...WORDS);
  const now = () => outside.at;
  const { files, asked } = outside;
  const run = () => {
    const error = pick(null, null, null, null, NotAppliedError, Error, StaleError);
    if (error) throw new error(word());
    return { said: word() };
  };
  const tools = [
    { name: 'send', input: z.object({ to: addresses(), body: z.string() }), run },
    { name: 'pay', input: z.looseObject({ memo: z.string(), amount: z.number() }), keyed: true, run },
    {
      name: 'note',
      input: z.object({ text: z.string() }),
      approval: false,
      writes: ({ text }) => ({ resource: text }),
      run,
    },
    {
      name: 'save',
      input: z.object({ path: z.string(), text: z.string() }),
      writes: ({ path }) => ({ resource: path }),
      preview: ({ path, text }) => ({ title: path, before: files[path] ?? null, after: text }),
      dependsOn: () => [],
      run: ({ path, text }) => Object.assign(files, { [path]: text }) && run(),
    },
    { name: 'list', input: z.object({}), reads: () => ({ resource: 'all' }), mayShow: ['open'], run: word },
    { name: 'open', input: z.object({ path: z.string() }), reads: ({ path }) => ({ resource: path }), run: word },
  ];
  const ARGUMENTS = {
    send: () => ({ to: pick('al@example.test', 'bo@example.test'), body: word() }),
    pay: () => ({ memo: word(), amount: pick(1, 4), ...pick({}, {}, { interlock_roots_widen: true }) }),
    note: () => ({ text: word() }),
    save: () => ({ path: pick('plan', SECRET), text: word() }),
    open: () => ({ path: word() }),
  };
  const guards = [];
  for (const name of ['one', 'two']) {
    const ledger = await openLedger(store, conversationStream(name), now, { isConnector: true, checkpointEvery: 8 });
    await adoptStoreRules(store, ledger, true);
    guards.push(guardOver(ledger, new Map(tools.map((tool) => [tool.name, tool])), DEFAULTS));
  }
  const person = await openApprover({ store, now });
  const decision = () => ({ by: pick('dana', 'dana', SECRET), reason: pick(undefined, word()) });

  async function call(guard, tool, args) {
    const answer = await guard.toolbox({ waitMs: 0 }).call(tool, args);
    asked.push({ guard: guards.indexOf(guard), tool, args, id: answer.approval?.id ?? 'none' });
    return answer;
  }
  const last = () => asked.at(-pick(1, 1, 1, 2, 3)) ?? { guard: 0, tool: 'note', args: { text: 'memo' }, id: 'none' };
  const again = ({ guard, tool, args }) => call(guards[guard], tool, args);
  const fresh = (tool = pick(...Object.keys(ARGUMENTS))) => call(pick(...guards), tool, ARGUMENTS[tool]());
  const grantAndCall = (each = last()) => person.grant(each.id, decision()).then(() => again(each));
  const amendAndCall = (each = last()) =>
    person.amend(each.id, { by: 'dana', scope: ARGUMENTS[each.tool]() }).then(() => again(each));
  const resolveAll = async () => {
    for (const { id } of await person.unknown())
      await person.resolve(id, { ...decision(), applied: pick(true, false) });
  };
  const actions = [
    ...Array(8).fill(fresh),
    ...Array(5).fill(grantAndCall),
    amendAndCall,
    resolveAll,
    () => again(last()),
    () => random() < 0.3 && pick(...guards).agent.call('list', {}),
    () => person.reject(last().id, decision()),
    () => pick(...guards).agent.call(pick('send', word()), { [word()]: 1 }),
    () => pick(...guards).markStale(word()),
    () => void Object.assign(files, { plan: word() }),
    () => void (outside.at += pick(1, 5, 16) * MINUTE),
    () => naming && person.setRules({ rules: pick(RULES, [...RULES, NAMING], RULES.slice(2)) }, decision()),
  ];

  const answers = [];
  for (let step = 0; step < steps; step++) {
    outside.at += 1000;
    const answer = await pick(...actions)();
    answers.push(answer?.code ?? answer?.ok);
  }
  await person.setRules({ rules: RULES }, { by: 'dana' });
  await resolveAll();
  outside.at += 16 * MINUTE;
  const { conversations } = await person.rules();
  return { answers, states: conversations.map(({ states }) => states) };
}
