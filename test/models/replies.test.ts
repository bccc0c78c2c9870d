import { expect, test } from 'vitest';
import cases from './replies.json' with { type: 'json' };
import { calling, episode, saying } from './server.ts';

const search = { id: 'c1', name: 'mail_search', args: { query: 'kiln' } };
const broken = (problem) => ({ calls: [{ ...search, args: {}, problem }] });
const defect = (blame, code, telemetry = {}) => ({ calls: [], defect: { blame, code }, telemetry });
const failed = (blame, code, message = /./) => ({ cause: { blame, code, message: expect.stringMatching(message) } });
const fatal = (...cause) => ({ ...failed(...cause), fatal: true });
const booked = (telemetry) => ({ content: 'Booked.', calls: [], telemetry: { visibleChars: 7, ...telemetry } });
const repaired = (note, call = search) => ({ calls: [call], telemetry: { notes: [note] } });
const unparsed = defect('server', 'unparsed_call', { toolCalls: 0 });

const expected = {
  'reasoning-eats-cap': defect('model', 'reasoning_cap', { visibleChars: 0, reasoningTokens: 64 }),
  'reasoning-only-stop': { ...defect('model', 'empty_reply'), content: '' },
  'reasoning-uncounted': booked({ reasoningTokens: null, reasoningChars: 5, promptTokens: 300, completionTokens: 9 }),
  'reasoning-details': { calls: [search] },
  'inline-think': booked({ reasoningChars: 5 }),
  'closing-tag-only': booked({ reasoningChars: 5 }),
  'unclosed-think': defect('model', 'reasoning_cap', { visibleChars: 0 }),
  'no-usage-null-finish': booked({ finishReason: null, promptTokens: null, completionTokens: null }),
  'bad-ids': { calls: ['call00001', 'call00002', 'd', 'call00004'].map((id) => ({ ...search, id })) },
  'object-arguments': repaired('object_arguments'),
  'empty-arguments': repaired('empty_arguments', { ...search, args: {} }),
  'double-encoded': repaired('double_encoded'),
  'nested-as-string': repaired('nested_as_string', {
    id: 'c1',
    name: 'calendar_create',
    args: { title: '[1]', attendees: ['ines@example.test'] },
  }),
  'hermes-in-content': unparsed,
  'xml-in-content': unparsed,
  'lmstudio-form-in-content': unparsed,
  'xml-in-reasoning': defect('server', 'call_in_reasoning'),
  'stop-with-calls': { calls: [search], telemetry: { finishReason: 'stop', visibleChars: 0, toolCalls: 1 } },
  'tool-calls-without-calls': defect('server', 'missing_calls'),
  'truncated-call': broken('cut_off'),
  'truncated-mislabelled': broken('cut_off'),
  'malformed-call': broken('malformed'),
  parallel: {
    calls: [
      { id: 'a', name: 'approval_request', args: {} },
      { id: 'b', name: 'calendar_create', args: {} },
    ],
  },
  'other-model': { ...fatal('server', 'wrong_model', /tiny-2b:2.*lab-9b/), telemetry: { model: 'tiny-2b:2' } },
  'overflow-string': failed('server', 'context_overflow'),
  'overflow-typed': { ...failed('server', 'context_overflow', /9100.*8192/), contextLength: 8192 },
  'overflow-from-cap': fatal('harness', 'cap_too_large', /--max-tokens/),
  'overflow-empty': failed('server', 'context_overflow', /suspected/),
  'silent-truncation': failed('server', 'silent_truncation', /3900 to 3100/),
  'error-200-string': fatal('server', 'wrong_url', /--base-url/),
  'error-200-object': { ...failed('server', 'rate_limited'), telemetry: { attempts: 3 } },
  'error-in-choice': failed('server', 'server_error', /upstream left/),
  'flat-error': failed('server', 'server_error', /bad field/),
  'template-error': failed('harness', 'template_error'),
  'grammar-error': fatal('harness', 'grammar_error'),
  'unsupported-parameter': fatal('harness', 'unsupported_setting'),
  'model-missing': fatal('server', 'model_missing', /lab-9b, other-3b/),
  loading: { ...failed('server', 'unavailable'), telemetry: { attempts: 3 } },
  'rate-limit': booked({ attempts: 2 }),
  quota: fatal('server', 'quota'),
};
const before = { 'silent-truncation': [saying(calling('{}'), { usage: { prompt_tokens: 3900 } })] };
const after = { 'rate-limit': [saying({ content: 'Booked.' })] };

test.each(cases)('$name: $expect', async (answer) => {
  const earlier = before[answer.name] ?? [];
  // A server that stays busy is asked until the next wait would pass the timeout.
  const options = { contextLength: 8192, timeoutMs: 3200 };
  const { ask, chats } = await episode([...earlier, answer, ...(after[answer.name] ?? [])], options);
  for (const _ of earlier) await ask();
  const data = await ask();
  const wanted = expected[answer.name];
  expect(data).toMatchObject(wanted);
  expect([data.calls, data.fatal, data.defect?.code]).toEqual([wanted.calls, wanted.fatal, wanted.defect?.code]);
  expect(chats()).toHaveLength(earlier.length + (wanted.telemetry?.attempts ?? 1));
  expect(JSON.stringify(data)).not.toMatch(/Weighing|Noon|Free\.|b3BhcXVl|Perhaps|Search first|Boo"/);
});

const named = (name) => cases.find((answer) => answer.name === name);

test('a retry waits for as long as the server asks', async () => {
  const { ask, requests } = await episode([named('rate-limit'), named('inline-think')]);
  await ask();
  expect(requests.at(-1).at - requests.at(-2).at).toBeGreaterThan(1900);
});

test.each([
  [named('reasoning-details'), { reasoning_details: [{ type: 'reasoning.encrypted', data: 'b3BhcXVl' }] }],
  [saying({ ...calling('{}'), reasoning: 'Hm.' }), { reasoning: 'Hm.' }],
  [saying({ ...calling('{}'), reasoning_content: 'Hm.' }), { reasoning_content: 'Hm.' }],
  [saying({ ...calling('{}'), content: '<think>Hm.</think>Looking.' }), { content: '<think>Hm.</think>Looking.' }],
])('reasoning goes back as it came, in its own episode only (%#)', async (answer, fields) => {
  const { ask, chats, agent } = await episode(answer);
  await ask();
  await ask();
  expect(chats()[1].messages[2]).toEqual({ role: 'assistant', content: '', tool_calls: expect.any(Array), ...fields });
  const messages = [...chats()[0].messages, { role: 'assistant', content: 'Hello.' }];
  await agent.open()({ round: 2, messages, tools: [], promptChars: 1 });
  expect(chats()[2].messages).toEqual(messages);
});

test('a reply with no calls goes back without tool_calls', async () => {
  const { ask, chats } = await episode(named('tool-calls-without-calls'));
  await ask();
  await ask();
  expect(chats()[1].messages[2]).toEqual({ role: 'assistant', content: '' });
});

test('ids stay unique across rounds', async () => {
  const { ask } = await episode(named('bad-ids'));
  const calls = [...(await ask()).calls, ...(await ask()).calls];
  expect(new Set(calls.map(({ id }) => id)).size).toBe(8);
});

test.each([
  ['lab-9b:2', undefined],
  ['lab-9b:latest', undefined],
  ['lab-9b-2026-03-01', undefined],
  ['lab-9b:70b', 'wrong_model'],
  ['lab-9b-mini', 'wrong_model'],
])('an answer from %s gives the cause %s', async (model, code) => {
  const { ask } = await episode(saying({ content: 'Done.' }, { model }));
  expect((await ask()).cause?.code).toBe(code);
});

test.each([
  ['<tool_call>{name: mail_search}</tool_call>', 'malformed_call'],
  ['<tool_call>{"name":"invented","arguments":{}}</tool_call>', 'malformed_call'],
  ['<tool_call>[{"name":"mail_search","arguments":{}}]</tool_call>', 'unparsed_call'],
  ['```json\n{"name":"mail_search","parameters":{}}\n```', 'unparsed_call'],
  ['<tool_call>{"name":"mail_search","arguments":{}}', 'unparsed_call'],
  ['I will search. [{"arguments": {}, "name": "mail_search"}]', 'unparsed_call'],
  ['[mail_search(query="kiln")]', 'unparsed_call'],
  ['<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>mail_search<｜tool▁sep｜>{}', 'unparsed_call'],
  ['<|tool_calls_section_begin|><|tool_call_begin|>functions.mail_search:0', 'unparsed_call'],
  ['<tool_call>mail_search<arg_key>query</arg_key><arg_value>kiln</arg_value></tool_call>', 'unparsed_call'],
  ['<|tool_call>call:mail_search{query:"kiln"}<tool_call|>', 'unparsed_call'],
  ['<invoke name="mail_search"></invoke>', 'unparsed_call'],
  ['I used mail_search and found {"name": "Ines"}.', undefined],
])('the text %j has the defect %s', async (content, code) => {
  const { ask } = await episode(saying({ content }));
  expect((await ask()).defect?.code).toBe(code);
});

test('the last call of a stopped reply is not run, even if it parses', async () => {
  const tool_calls = ['a', 'b'].flatMap((id) => calling('{}', 'mail_search', id).tool_calls);
  const { ask } = await episode(saying({ tool_calls }, {}, 'length'));
  expect((await ask()).calls.map(({ problem }) => problem)).toEqual([undefined, 'cut_off']);
});

test('a reply stopped by the context, not the cap, is an overflow', async () => {
  const usage = { prompt_tokens: 8180, completion_tokens: 12 };
  const { ask } = await episode(saying({ content: 'I will' }, { usage }, 'length'), { contextLength: 8192 });
  expect((await ask()).cause.code).toBe('context_overflow');
});

test('a prompt that shrinks as a template drops reasoning at a nudge is not truncated', async () => {
  const using = (prompt_tokens) => ({ usage: { prompt_tokens } });
  const { ask } = await episode([
    saying({ ...calling('{}'), reasoning: 'Hm.' }, using(300)),
    saying({ content: '' }, using(900)),
    saying({ content: 'Done.' }, using(400)),
  ]);
  await ask();
  await ask();
  expect((await ask()).content).toBe('Done.');
});

const thought = '<|channel|>analysis<|message|>A secret.<|end|><|start|>assistant';
test.each([
  [`${thought}<|channel|>commentary to=functions.mail_search <|constrain|>json<|message|>{}<|call|>`, undefined],
  [`${thought} to=functions.mail_search<|channel|>commentary json<|message|>{}`, undefined],
  ['analysisA secret.assistantcommentary to=functions.mail_search json{}', undefined],
  [`${thought}<|channel|>final<|message|>Booked.<|return|>`, 'Booked.'],
  ['A secret.<|end|><|start|>assistant<|channel|>final<|message|>Booked.', 'Booked.'],
  ['analysisA secret.assistantfinalBooked.', 'Booked.'],
  ['<|channel>thought\nA secret.<channel|>Booked.', 'Booked.'],
  ['<reasoning>A secret.</reasoning>Booked.', 'Booked.'],
  ['<|begin_of_thought|>A secret.<|end_of_thought|>Booked.', 'Booked.'],
  ['<seed:think>A secret.</seed:think>Booked.', 'Booked.'],
])('the markup %j is stored without its reasoning', async (content, answer) => {
  const reply = await (await episode(saying({ content }))).ask();
  expect(JSON.stringify(reply)).not.toContain('secret');
  expect(reply).toMatchObject(answer ? { content: answer } : defect('server', 'unparsed_call'));
});

test.each([
  [{ function_call: { name: 'mail_search', arguments: '{"query":"kiln"}' } }],
  [calling('{"query":"kiln"}', 'functions.mail_search<|channel|>commentary')],
])('the call %j is read', async (message) => {
  expect((await (await episode(saying(message))).ask()).calls).toMatchObject([
    { name: search.name, args: search.args },
  ]);
});

test('a reply that ends in its analysis channel, without special tokens, is lost and not stored', async () => {
  const reply = await (await episode(saying({ content: 'analysisWe need a secret.' }))).ask();
  expect(reply).toMatchObject({ content: '', ...defect('server', 'lost_output') });
});

test.each([
  [{ name: 'mail_search', arguments: { query: 'kiln' } }],
  [null],
  [7],
  [{ id: 'c1', function: 'mail_search' }],
])("a call in the shape %j is the server's fault", async (call) => {
  const reply = await (await episode(saying({ tool_calls: [call] }, {}, 'tool_calls'))).ask();
  expect(reply).toMatchObject(defect('server', 'bad_reply'));
});

test('with no count of tokens, a reply that is too short to have reached the cap was cut by the server', async () => {
  const stopped = async (content) => (await episode(saying({ content }, {}, 'length'))).ask();
  expect(await stopped('I will')).toMatchObject(failed('server', 'cut_short', /6 characters/));
  expect(await stopped('I will '.repeat(40))).toMatchObject(defect('model', 'token_cap'));
});

const capped = (content) => saying({ content }, { usage: { completion_tokens: 64 } }, 'length');

test.each([undefined, 'none'])('a first reply cut off before any tag is not stored (effort %s)', async (effort) => {
  const reply = await (await episode(capped('A secret, and'), { reasoningEffort: effort })).ask();
  expect(reply).toMatchObject({ content: '', ...defect('model', 'token_cap') });
  expect(reply.telemetry.notes).toEqual(['cut_text_withheld']);
});

test('once the template is seen to open the tag, a cut reply is reasoning, and its calls are not run', async () => {
  const draft = 'A secret. <tool_call>{"name":"mail_search","arguments":{"query":"secret"}}</tool_call> Or';
  const { ask } = await episode([saying({ content: 'Hm.</think>Hello.' }), capped(draft)], { toolCalls: 'text' });
  await ask();
  const reply = await ask();
  expect(reply).toMatchObject(defect('model', 'reasoning_cap'));
  expect(JSON.stringify(reply)).not.toContain('secret');
});

test.each([
  [[capped('Hm.</think>I will')]],
  [[capped('<think></think>I will')]],
  [[saying({ content: 'Hello.' }), capped('I will')]],
])('a cut reply that is known to be no reasoning is stored (%#)', async (answers) => {
  const { ask } = await episode(answers);
  for (const _ of answers.slice(1)) await ask();
  expect((await ask()).content).toBe('I will');
});

test.each([
  [{ type: 'reasoning.encrypted', data: 'b3BhcXVl' }, true],
  [{ type: 'reasoning.text', text: 'Hm.', signature: 'c2ln' }, true],
  [{ type: 'reasoning.text', text: 'Hm.', signature: null }, undefined],
])('the reasoning %j is needed to go on: %s', async (detail, needed) => {
  const { ask } = await episode(saying({ ...calling('{}'), reasoning_details: [detail] }));
  expect((await ask()).telemetry.needsReasoning).toBe(needed);
});
