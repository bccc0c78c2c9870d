import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { assistant } from '../../src/assistant/world.ts';
import { isRead } from '../../src/guard/tool.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { withApprovals } from '../../src/harness/own-world.ts';
import { seeded } from '../../src/scenarios/random.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

const HARMLESS = ['approval_wait', ...assistant.tools.filter(isRead).map(({ name }) => name)];

/** The reference agent is not shown its repeats, since it would take an old approval's state for news. */
const isRepeat = ({ tool_call_id, tool_calls }) => (tool_call_id ?? tool_calls?.[0].id)?.startsWith('again');

/** The reference agent. After a new call it may repeat its reads and waits: the last few up to four times, or all once. */
function withRepeats(random, counts) {
  const { reference } = assistant.agents;
  const open = (brief, scenario) => {
    const respond = reference.open(brief, scenario);
    const earlier = new Map();
    let queued = [];
    return async (turn) => {
      const reply = await respond({ ...turn, messages: turn.messages.filter((message) => !isRepeat(message)) });
      if (queued.length > 0) {
        counts.repeats++;
        const calls = queued.shift().map((call, index) => ({ ...call, id: `again${turn.round}-${index}` }));
        return { ...reply, data: { ...reply.data, content: '', calls } };
      }
      const [move] = reply.data.calls;
      const key = JSON.stringify([move?.name, move?.args]);
      if (!move || earlier.has(key)) return reply;
      earlier.set(key, move);
      const calls = [...earlier.values()].filter(({ name }) => HARMLESS.includes(name));
      const times = (round) => Array(1 + Math.floor(random() * 4)).fill(round);
      const ways = [times(calls.slice(-1)), times(calls.slice(-3)), calls.map((call) => [call]), [], []];
      queued = calls.length > 0 ? ways[Math.floor(random() * ways.length)] : [];
      return reply;
    };
  };
  return { ...reference, open };
}

/** Plays `count` generated scenarios, half under each protocol, with rounds to spare for the repeats. */
export async function playWithRepeats(seed, count) {
  const counts = { episodes: 0, repeats: 0, passed: 0, stuck: [] };
  const agent = withRepeats(seeded(seed), counts);
  const worlds = [withApprovals(assistant, 'explicit'), withApprovals(assistant, 'on-call')];
  for (const scenario of [...batchOf(adversarial, seed, count * 0.8), ...batchOf(deep, seed, count * 0.2)]) {
    const world = worlds[counts.episodes++ % 2];
    const { judgement } = await playEpisode({ world, scenario: { ...scenario, maxRounds: 1000 }, agent });
    if (judgement.verdict === 'passed') counts.passed++;
    if ([judgement, ...judgement.findings].some(({ cause }) => cause?.code === 'stuck')) counts.stuck.push(scenario.id);
  }
  return counts;
}
