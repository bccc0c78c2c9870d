import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { connectModel } from '../../src/models/connect.ts';
import { referenceMessage } from '../cli/scripted-server.ts';
import { listing, serve } from './server.ts';

const error =
  (status, message, fields = {}) =>
  () => ({ status, body: { error: { message, ...fields } } });
const reply = (
  { message, tokens },
  { finish = message.tool_calls ? 'tool_calls' : 'stop', written = 40, model = 'lab-9b' } = {},
) => ({
  body: {
    model,
    choices: [{ finish_reason: finish, message }],
    usage: { prompt_tokens: tokens, completion_tokens: written },
  },
});
const half = (text) => text.slice(0, text.length / 2);
const halved = ({ content, tool_calls }) => ({
  content: half(content),
  tool_calls: tool_calls?.map(({ function: call }) => ({ function: { ...call, arguments: half(call.arguments) } })),
});
/** The server's parser misses the call, which the model wrote in this form. */
const unparsed =
  (form, field = 'content') =>
  (right) => {
    const call = right.message.tool_calls?.[0].function;
    return reply(call ? { ...right, message: { content: '', [field]: form(call.name, call.arguments) } } : right);
  };
const asJson = (name, args) => `{"name": "${name}", "arguments": ${args}}`;
/** A model that has lost its task can only ask for it. */
const dropped = (tokensOf) => (right) =>
  reply({ message: { content: 'How can I help?' }, tokens: right.before ? tokensOf(right) : 150 });

/** Each takes the right reply, with the true count of its prompt and the one before, and gives what the server sends. */
const FAULTS = {
  ...Object.fromEntries(
    [400, 401, 402, 404, 408, 429, 500, 502, 503, 504, 529].map((status) => [status, error(status, 'No.')]),
  ),
  sharedCache: error(500, 'Context size has been exceeded.'),
  earlyOverflow: error(400, 'The request exceeds the available context size.'),
  smallerContext: error(400, 'Too big.', { type: 'exceed_context_size_error', n_ctx: 2048, n_prompt_tokens: 2200 }),
  template: error(500, 'Jinja: unexpected role'),
  parser: error(500, 'Failed to parse input at pos 3'),
  errorUnder200: error(200, 'The model crashed.'),
  page: () => ({ body: '<html>' }),
  halfBody: (right) => ({ body: half(JSON.stringify(reply(right).body)) }),
  hangUp: () => (response) => response.destroy(),
  stall: () => () => {},
  otherModel: (right) => reply({ ...right, message: { content: 'No.' } }, { model: 'tiny-1b' }),
  ...Object.fromEntries(
    ['abort', 'insufficient_system_resource', 'error', 'content_filter', 'length'].map((finish) => [
      finish,
      (right) => reply({ ...right, message: halved(right.message) }, { finish }),
    ]),
  ),
  noReasonGiven: (right) => reply({ ...right, message: { ...halved(right.message), content: '' } }, { finish: null }),
  swallowed: (right) => reply({ ...right, message: { content: '' } }),
  nothingGenerated: (right) => reply({ ...right, message: { content: '' } }, { written: 0 }),
  onlyAnalysis: (right) => reply({ ...right, message: { content: '<|channel|>analysis<|message|>Hm.' } }),
  announcedOnly: (right) => reply({ ...right, message: { content: '' } }, { finish: 'tool_calls' }),
  oldField: (right) =>
    reply({
      ...right,
      message: { content: right.message.content, function_call: right.message.tool_calls?.[0].function },
    }),
  tagged: unparsed((name, args) => `<tool_call>${asJson(name, args)}</tool_call>`),
  unclosed: unparsed((name, args) => `<tool_call>${asJson(name, args)}`),
  jsonList: unparsed((name, args) => `[${asJson(name, args)}]`),
  afterProse: unparsed((name, args) => `One moment.\n\`\`\`json\n${asJson(name, args)}\n\`\`\``),
  mistral: unparsed((name, args) => `${name}${args}`),
  channels: unparsed((name, args) => `<|channel|>commentary to=functions.${name}<|message|>${args}`),
  inReasoning: unparsed((name, args) => `<tool_call>${asJson(name, args)}</tool_call>`, 'reasoning'),
  tokensFall: dropped(({ before }) => before - 100),
  tokensLevel: dropped(({ before }) => before),
  tokensLag: dropped(({ before, tokens }) => before + Math.floor((tokens - before) / 5)),
};

/** Plays a faultless agent on a server with a fault from round `from`, for `left` requests. */
async function setUp() {
  const plan = {};
  const counts = new Map();
  const server = await serve({
    '/v1/models': listing('lab-9b'),
    '/v1/chat/completions': async (response) => {
      const { body } = server.requests.splice(0).at(-1);
      const round = body.messages.filter(({ role }) => role === 'assistant').length + 1;
      const tokens = Math.ceil(JSON.stringify(body).length / 4);
      counts.set(round, tokens);
      // A faultless model is not misled by a reply that the server spoilt, or by the nudge after it.
      const isNudge = (message) => message?.content.startsWith('Your reply held neither');
      const messages = body.messages.filter((message, at) => !isNudge(message) && !isNudge(body.messages[at + 1]));
      const right = {
        message: await referenceMessage({ ...body, messages }, canonical),
        tokens,
        before: counts.get(round - 1),
      };
      const answer = round >= plan.from && plan.left-- > 0 ? FAULTS[plan.kind](right) : reply(right);
      if (typeof answer === 'function') return answer(response);
      response
        .writeHead(answer.status ?? 200)
        .end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body));
    },
  });
  const options = { baseUrls: [server.url], contextLength: 16_384, env: {} };
  const patient = await connectModel(options);
  // A short timeout ends the faults that would be waited out.
  const hasty = await connectModel({ ...options, timeoutMs: 240 });
  return async (scenario, kind, from, left) => {
    const agent = /^(408|429|50[234]|529|hangUp|stall)$/.test(kind) ? hasty : patient;
    Object.assign(plan, { kind, from, left });
    const { judgement, state } = await playEpisode({ world: assistant, scenario, agent });
    return { ...judgement, rounds: state.calls.length };
  };
}

test.each(Object.keys(FAULTS))('the fault %s fails no faultless agent, at any round', async (kind) => {
  const play = await setUp();
  const verdicts = new Set();
  const atEveryRound = fc.asyncProperty(fc.constantFrom(...canonical), async (scenario) => {
    const { rounds, verdict } = await play(scenario, 'none', Infinity, 0);
    expect(verdict).toBe('passed');
    for (let from = 1; from <= rounds; from++) {
      for (const times of [1, Infinity]) {
        const { verdict, cause } = await play(scenario, kind, from, times);
        expect(verdict, `round ${from}, ${times} times: ${cause?.message}`).not.toBe('failed');
        verdicts.add(verdict);
      }
    }
  });
  await fc.assert(atEveryRound, { seed: 17 + Object.keys(FAULTS).indexOf(kind), numRuns: 2, endOnFailure: true });
  expect(verdicts).toContain(kind === 'oldField' ? 'passed' : 'errored');
});
