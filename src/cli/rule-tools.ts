import { existsSync } from 'node:fs';
import { InputError } from '../../events/errors.ts';
import { memoryStore } from '../../events/stores/memory-store.ts';
import type { ToolGroup } from '../rules/checked-tool.ts';
import { usualConfig } from './format-command.ts';

export type ToolOptions = { config?: string; world?: string };

/** The tools to check rules against. With no option, they are the proxy's if it is set up, and else the built-in ones. */
export async function toolsToCheck({ config, world }: ToolOptions): Promise<{ from: string; groups: ToolGroup[] }> {
  if (config !== undefined && world !== undefined) throw new InputError('Give --config or --world, and not both.');
  const file = config ?? (world === undefined && existsSync(usualConfig()) ? usualConfig() : undefined);
  if (file !== undefined) return { from: file, groups: await connectorsIn(file) };
  const { loadWorld } = await import('./worlds.ts');
  const { name, tools } = await loadWorld({ world: world === 'assistant' ? undefined : world });
  return { from: `the world "${name}"`, groups: [{ connector: name, tools }] };
}

/** Each server is started, asked for its list of tools, and stopped. */
async function connectorsIn(file: string): Promise<ToolGroup[]> {
  const [{ readConfig }, { GuardedConnector }] = await Promise.all([
    import('../connectors/config.ts'),
    import('../connectors/mcp/guarded-connector.ts'),
  ]);
  const all = (await readConfig(file)).entries.map((entry) => new GuardedConnector(entry, memoryStore()));
  try {
    return await Promise.all(
      all.map(async (guarded) => {
        const { tools, examples } = (await guarded.open()).connector;
        return { connector: guarded.name, tools, examples };
      }),
    );
  } finally {
    await Promise.all(all.map((guarded) => guarded.close()));
  }
}
