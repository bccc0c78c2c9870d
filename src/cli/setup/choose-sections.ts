import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import { readSettings } from '../../connectors/clients/client-file.ts';
import { findClientFiles, type Section, sectionsOf } from '../../connectors/clients/sections.ts';
import { visible } from '../output.ts';
import type { Questions } from './questions.ts';

/** The sections of the file that was named, or else those that the user picks from the files that can be found. */
export async function chooseSections(
  named: string | undefined,
  config: string,
  questions: Questions,
): Promise<Section[]> {
  if (named !== undefined) {
    const source = readSettings(resolve(named));
    if (existsSync(config) && realpathSync(config) === realpathSync(source.file))
      throw new InputError(`${config} is the client's own file. Name another file for the proxy with --out.`);
    const sections = sectionsOf(source);
    if (sections.length > 0) return sections;
    throw new InputError(`${source.file} has no server to guard. Name a file in which your client lists its servers.`);
  }

  const found = findClientFiles(process.cwd()).flatMap((file) => {
    try {
      return sectionsOf(readSettings(file));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.error(`Warning: ${visible(error.message)}`);
      return [];
    }
  });
  if (found.length === 0)
    throw new InputError("No MCP client's file with servers was found. Name one: interlock mcp setup FILE");
  // A project's file may be a stranger's, so none of its commands is run without a yes.
  const chosen = await questions.choose(
    'These clients have MCP servers:',
    found,
    labelOf,
    'Start their servers, and guard them?',
  );
  if (chosen?.length) return chosen;
  throw new InputError('No client was chosen, so nothing was changed.');
}

function labelOf({ client, source, at, project, servers }: Section): string {
  const names = servers.map(([name]) => name).join(', ') || 'nothing new';
  return `${client.title}, ${source.file}${at[0] === 'projects' ? `, for ${project}` : ''}: ${names}`;
}
