import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { lacking } from '../events/locations.ts';
import { tryChanges } from './changes/trials.js';

const PAIRS = {
  files: {
    write_file: 'read_text_file',
    edit_file: 'read_text_file',
    move_file: 'read_text_file',
    create_directory: 'list_directory',
  },
  memory: {
    create_entities: 'open_nodes',
    create_relations: 'open_nodes',
    delete_relations: 'open_nodes',
    add_observations: 'open_nodes',
    delete_entities: 'open_nodes',
    delete_observations: 'open_nodes',
  },
  git: {
    git_commit: 'git_diff_staged',
    git_add: 'git_status',
    git_checkout: 'git_status',
    git_reset: 'git_diff_staged',
  },
};

test.for(Object.keys(PAIRS))(
  'the official %s server loses no change, and is not stopped in vain',
  { timeout: 240_000 },
  async (name, context) => {
    if (name === 'git' && spawnSync('mcp-server-git', ['--help']).error) lacking(context, 'mcp-server-git');
    const { settings, stops, ...faults } = await tryChanges(name, 10, 7);
    const pairs = Object.entries(settings.tools).map(([write, { preview }]) => [write, preview.read]);
    expect(Object.fromEntries(pairs)).toEqual(PAIRS[name]);
    expect(faults).toEqual({ lost: [], ranAfterChange: [], stoppedInVain: [] });
    expect(Object.keys(stops).sort()).toEqual(['approval_outdated', 'stale_read']);
  },
);
