import { messageOf } from '../../../events/errors.ts';
import { clip } from '../../../events/text.ts';
import type { ServerEntry } from '../../connectors/config.ts';
import { mayBeRead } from '../../connectors/mcp/offer.ts';
import { pairingsOf } from '../../connectors/mcp/previews/pairings.ts';
import type { ServerTools } from '../../connectors/mcp/risks.ts';
import { Upstream } from '../../connectors/mcp/upstream.ts';
import { visible } from '../output.ts';
import type { Questions } from './questions.ts';

export async function toolsOf(entry: ServerEntry): Promise<ServerTools> {
  const upstream = new Upstream(entry, {});
  try {
    return { entry, tools: await upstream.tools(true) };
  } catch (error) {
    return { entry, tools: [], problem: messageOf(error) };
  } finally {
    await upstream.close();
  }
}

/** Asks once about the tools that the server calls read-only, leaving out those that have an answer already. */
export async function confirmReads(
  { entry: { name, settings }, tools }: ServerTools,
  questions: Questions,
): Promise<{ reads: string[]; writes: string[] }> {
  const changing = tools.filter((tool) => !mayBeRead(tool, settings)).map((tool) => tool.name);
  for (const read of settings.reads.filter((each) => changing.includes(each)))
    console.error(visible(`${name} says that ${read} changes things, so it is taken out of "reads".`));
  const reads = settings.reads.filter((each) => !changing.includes(each));
  const settled = [...reads, ...settings.writes, ...changing];
  const proposed = tools.filter((tool) => tool.annotations?.readOnlyHint === true && !settled.includes(tool.name));
  if (proposed.length === 0) return { reads, writes: settings.writes };

  const width = Math.max(...proposed.map((tool) => tool.name.length));
  const chosen = await questions.choose(
    `${name} says that these tools only read:`,
    proposed,
    (tool) =>
      `${tool.name.padEnd(width)}  ${clip((tool.description ?? '').replace(/\s+/g, ' ').trim(), Math.max(20, 70 - width))}`,
    'Let them run without approval?',
  );
  const declined = chosen ? proposed.filter((tool) => !chosen.includes(tool)) : [];
  return {
    reads: [...reads, ...(chosen ?? []).map((tool) => tool.name)],
    writes: [...settings.writes, ...declined.map((tool) => tool.name)],
  };
}

/** The writes that the file does not pair yet, each with the confirmed read that shows what it replaces. */
export function newPairings({ entry, tools }: ServerTools, reads: string[]) {
  return [...pairingsOf({ ...entry, settings: { ...entry.settings, reads } }, tools)].flatMap(
    ([write, { pairing, guessed }]) => (guessed ? [{ write, pairing }] : []),
  );
}
