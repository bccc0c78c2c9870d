import type { Tool as Listed } from '@modelcontextprotocol/client';
import { InputError } from '../../../events/errors.ts';
import { canonical } from '../../../events/json.ts';
import { schemaOf } from '../../guard/arguments.ts';
import { isRead } from '../../guard/tool.ts';
import type { ServerEntry } from '../config.ts';
import { offersTool, type ServerSettings } from '../config-schema.ts';
import type { Connector } from '../connector-type.ts';
import { contentReads } from './content-reads.ts';
import { pairingsOf } from './previews/pairings.ts';
import { withPreviews } from './previews/with-previews.ts';
import { serverTool } from './server-tool.ts';
import type { Upstream } from './upstream.ts';

/** A connector, with its tools as a client sees them. */
export type Offer = {
  connector: Connector;
  listed: Listed[];
  warnings: string[];
};

export const ownOffer = (connector: Connector): Offer => ({
  connector,
  listed: connector.tools.map((tool) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: { ...schemaOf(tool).jsonSchema, type: 'object' },
    annotations: { readOnlyHint: isRead(tool) },
  })),
  warnings: [],
});

/** Whether a tool may be listed under `reads`. It may not if its server says that it changes something. */
export const mayBeRead = ({ name, annotations }: Listed, { tools }: ServerSettings): boolean =>
  !!tools[name]?.onlyReads || !(annotations?.destructiveHint === true || annotations?.readOnlyHint === false);

export function serverOffer(entry: ServerEntry, upstream: Upstream, listed: Listed[]): Offer {
  const { name, file, settings } = entry;
  const offered = listed.map((tool) => tool.name);
  const missing = (names: string[]) =>
    names.filter((wanted) => offersTool(entry.server, wanted) && ![...offered, ...upstream.leftOut].includes(wanted));
  const [absent] = missing(Object.keys(settings.tools));
  if (absent)
    throw new InputError(
      `${file}, at interlock.${name}.tools.${absent}: the server has no such tool. Correct it there.`,
    );
  const write = listed.find((tool) => settings.reads.includes(tool.name) && !mayBeRead(tool, settings));
  if (write)
    throw new InputError(
      `${file}, at interlock.${name}.reads: the server says that ${write.name} changes things, and a read runs with no approval, even in dry run. Take it out of "reads". If you know that it only reads, set interlock.${name}.tools.${write.name}.onlyReads to true.`,
    );
  // A misspelt read only makes that tool count as a write, which is safe. So it is a warning and not an error.
  const warnings = missing(settings.reads).map(
    (read) => `${file}, at interlock.${name}.reads: the server has no tool "${read}". Correct it there.`,
  );
  const examples = Object.entries(settings.tools).flatMap(([tool, { examples }]) =>
    examples ? [[tool, examples]] : [],
  );

  const possibleReads = listed.filter((tool) => mayBeRead(tool, settings)).map((tool) => tool.name);

  async function probes() {
    const shapes = (tools: Listed[]) => tools.map((tool) => tool.name + canonical(tool.inputSchema)).sort();
    const steady = canonical(shapes(await upstream.restart())) === canonical(shapes(listed));
    return [
      {
        name: 'steady schemas',
        passed: steady,
        detail: steady
          ? 'A new connection offers the same tools.'
          : 'A new connection offers other tools or schemas, so no enablement would hold.',
      },
      {
        name: 'reads',
        passed: warnings.length === 0,
        detail: warnings.join(' ') || 'The server has every read that the file names.',
      },
    ];
  }

  const rootsNow = () => upstream.link?.roots?.fields;
  const toolsUnder = (roots: typeof rootsNow) => [
    ...withPreviews(
      listed.map((tool) => serverTool(entry, upstream, tool, roots)),
      pairingsOf(entry, listed),
      upstream.hide,
    ),
    ...contentReads(upstream, offered, possibleReads),
  ];

  return {
    connector: {
      tools: toolsUnder(rootsNow),
      // The fuzzer works out each scope once. If the roots in it then changed, that would look like a broken rule.
      fixedTools() {
        const roots = rootsNow();
        return toolsUnder(() => roots);
      },
      examples: Object.fromEntries(examples),
      probes,
    },
    listed,
    warnings: [
      ...warnings,
      ...upstream.leftOut.map(
        (tool) =>
          `The tool ${JSON.stringify(tool)} of "${name}" is left out, because its definition is not one that MCP allows.`,
      ),
    ],
  };
}
