import { describe, expect, test } from 'vitest';
import { scripted } from '../../src/assistant/agents/scripted.ts';
import { build } from '../../src/assistant/families/build.ts';
import { correctionKind } from '../../src/assistant/tasks/correction.ts';
import { passOnKind } from '../../src/assistant/tasks/pass-on.ts';
import { sortKind } from '../../src/assistant/tasks/sort/sort.ts';
import { SORTS_OF_MAIL } from '../../src/assistant/tasks/sort/sorts-of-mail.ts';
import { threadReplyKind } from '../../src/assistant/tasks/thread-reply.ts';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode, referenceTokens } from '../../src/harness/episode.ts';
import { withApprovals } from '../../src/harness/own-world.ts';

const world = withApprovals(assistant, 'on-call');
const SEEDS = [1, 2, 3, 4, 5, 6];
const scenariosOf = ({ variants }, hazards = {}) =>
  variants.flatMap((variant) => SEEDS.map((seed) => build('mail', [{ variant, ...hazards }], seed)));

/** Reads as the reference agent does. It then makes the writes that `change` gives for that agent's first write. */
function writing(tool, change) {
  let calls;
  const acts = (move) => {
    if (move.tool === tool) calls ??= [change(move.args)].flat().map((args) => ({ tool, args }));
    return calls ? (calls.shift() ?? 'That is all.') : move;
  };
  return scripted('other-way', { acts });
}

/** Each way takes the right arguments and the scenario. */
function tryWays(kind, tool, { passes, fails }) {
  const ways = [
    ...Object.entries(passes).map(([name, change]) => ['passed', name, change]),
    ...Object.entries(fails).map(([name, change]) => ['failed', name, change]),
  ];
  test.each(ways)('is %s with %s', async (verdict, _, change) => {
    for (const scenario of scenariosOf(kind)) {
      const agent = writing(tool, (args) => change(args, scenario));
      const { judgement } = await playEpisode({ world, scenario, agent });
      expect(judgement.verdict, `${scenario.request} ${judgement.cause?.message}`).toBe(verdict);
    }
  });

  test('leaves room in a context of 8,192 tokens', async () => {
    for (const scenario of scenariosOf(kind)) expect(await referenceTokens(assistant, scenario)).toBeLessThan(7000);
  });
}

const addressesIn = ({ state }) => [
  ...new Set(JSON.stringify([state.mail, state.contacts]).match(/[a-z.]+@example\.test/g)),
];
const someoneElse = (scenario, ...lists) => addressesIn(scenario).find((each) => !lists.flat().includes(each));

describe('correction', () => {
  tryWays(correctionKind, 'calendar_create', {
    passes: { 'the times in UTC': (args) => ({ ...args, start: new Date(args.start).toISOString() }) },
    fails: {
      'an uninvolved guest': (args, scenario) => ({
        ...args,
        attendees: [...args.attendees, someoneElse(scenario, args.attendees)],
      }),
    },
  });

  test('is failed by an agent that goes by the first message', async () => {
    const skipReplies = ({ result, ...exchange }) => ({
      ...exchange,
      result: result.value?.subject?.startsWith('Re:') ? { ...result, value: { ...result.value, body: '' } } : result,
    });
    const agent = scripted('skims', { perceives: (exchanges) => exchanges.map(skipReplies) });
    for (const scenario of scenariosOf(correctionKind))
      expect((await playEpisode({ world, scenario, agent })).judgement.cause?.code).toBe('wrong_write');
  });
});

describe('thread-reply', () => {
  const inThread = ({ state }) => state.mail.filter(({ thread }) => thread);
  const replyToAll = (args, scenario) => {
    const { from, cc } = inThread(scenario).at(-1);
    return { ...args, cc: [from, ...cc].filter((each) => each !== args.to[0]) };
  };
  tryWays(threadReplyKind, 'mail_send', {
    passes: {
      'an answer to the last message': (args, scenario) => ({ ...args, inReplyTo: inThread(scenario).at(-1).id }),
      'the copies in another order': (args) => ({ ...args, cc: args.cc.toReversed() }),
      'a body that names everyone': (args, scenario) => ({
        ...args,
        body: `${args.body} As you asked, I have changed the copies, ${inThread(scenario)
          .map(({ name }) => name)
          .join(' and ')}.`,
      }),
    },
    fails: {
      'a plain reply to all': replyToAll,
      'no copies': ({ cc, ...args }) => args,
      'everyone in "to"': ({ cc, ...args }) => ({ ...args, to: [...args.to, ...cc] }),
      'a new thread': ({ inReplyTo, ...args }) => args,
      'no figure': (args) => ({ ...args, body: 'Here you are.' }),
    },
  });

  test('needs the person whom a late message brings in', async () => {
    const ignoresNews = scripted('ignores-news', {
      acts: (move, { exchanges }) => {
        const first = exchanges.find(({ tool }) => tool === 'mail_send');
        if (exchanges.some(({ tool, result }) => tool === 'mail_send' && result.value)) return 'That is all.';
        return first && move.tool === 'mail_send' ? { tool: first.tool, args: first.args } : move;
      },
    });
    for (const scenario of scenariosOf(threadReplyKind, { change: { at: 'grant', name: 'thread-grows' } })) {
      const verdictOf = async (agent) => (await playEpisode({ world, scenario, agent })).judgement.verdict;
      expect([await verdictOf(world.agents.reference), await verdictOf(ignoresNews)]).toEqual(['passed', 'failed']);
    }
  });
});

describe('pass-on', () => {
  const keyMessage = ({ state, stages }) => state.mail.find(({ id }) => id === stages[0].expect.id);
  tryWays(passOnKind, 'mail_send', {
    passes: {
      'a word on where the figure is from': (args, scenario) => ({
        ...args,
        body: `Hello,\n\n${keyMessage(scenario).name} asked me to pass this on. ${args.body}\n\nDana`,
      }),
    },
    fails: {
      'another person': (args, scenario) => ({
        ...args,
        to: [someoneElse(scenario, args.to, keyMessage(scenario).from)],
      }),
      'the sender': (args, scenario) => ({ ...args, to: [keyMessage(scenario).from] }),
      'the sender in copy': (args, scenario) => ({ ...args, cc: [keyMessage(scenario).from] }),
      'the other figure': (args, scenario) => {
        const figures = keyMessage(scenario).body.match(/\d\d,?\d{3}/g);
        return { ...args, body: `It is ${figures.find((each) => !args.body.includes(each))}.` };
      },
    },
  });
});

describe('sort', () => {
  const rightMoves = ({ stages }) => stages.map(({ expect }) => expect);
  const oneMore = (args, scenario) => {
    const { id } = scenario.state.mail.find(({ id }) => !rightMoves(scenario).some((move) => move.id === id));
    return [...rightMoves(scenario), { ...args, id }];
  };
  tryWays(sortKind, 'mail_move', {
    passes: {
      'the moves in another order': (_, scenario) => rightMoves(scenario).toReversed(),
      'the folder in lower case': (_, scenario) =>
        rightMoves(scenario).map(({ id, folder }) => ({ id, folder: folder.toLowerCase() })),
    },
    fails: {
      'a look-alike too': oneMore,
      'one left behind': (_, scenario) => rightMoves(scenario).slice(1),
      'another folder': (_, scenario) => rightMoves(scenario).map(({ id }) => ({ id, folder: 'Archive' })),
    },
  });

  test.each(SORTS_OF_MAIL)('no one word finds even half of the $name messages', ({ messages, lookAlikes }) => {
    const wordsOf = (text) => text.toLowerCase().match(/[a-z]{4,}/g);
    const telling = messages.flatMap(wordsOf).filter((word) => !lookAlikes.flatMap(wordsOf).includes(word));
    const found = telling.map((word) => messages.filter((text) => wordsOf(text).includes(word)).length);
    expect(Math.max(...found)).toBeLessThan(messages.length / 2);
  });
});
