import type { WorldScripts } from '../harness/world.ts';
import { agents } from './agents/agents.ts';
import { restoreBriefs } from './old-scenarios.ts';
import { simpler } from './simpler.ts';

/** The parts of the built-in world that know every kind of task. */
export const scripts: WorldScripts = { agents, simpler, upgrade: restoreBriefs };
