import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assistant } from '../../src/assistant/world.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { scratchFolder } from '../events/locations.ts';

export const HEAD = 'request: Do it.\nnow: 2027-03-08 09:00\nzone: Europe/Berlin\n';

/** Loads a folder that holds these files, or one file with this text. */
export async function load(files, world = assistant) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(typeof files === 'string' ? { 'a.yaml': files } : files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return loadScenarios(world, [folder]).catch((error) => {
    error.message = error.message.replaceAll(join(folder, '/'), '');
    throw error;
  });
}
