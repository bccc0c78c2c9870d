import { defineWorld } from '../harness/world.ts';
import { agents } from './agents/agents.ts';
import { calendarChanges } from './calendar/changes.ts';
import { mailChanges } from './mail.ts';
import { restoreBriefs } from './old-scenarios.ts';
import { basicTools, offer } from './settings.ts';
import { simpler } from './simpler.ts';
import { type AssistantState, strictState } from './state.ts';
import { suites } from './suites.ts';
import { RELEASED_SYSTEM_PROMPTS, SYSTEM_PROMPTS } from './system-prompt.ts';
import { tools } from './tools.ts';

const world = defineWorld<AssistantState>({
  name: 'assistant',
  state: strictState,
  ...SYSTEM_PROMPTS,
  tools,
  offer,
  drafts: { mail_draft: ['mail_send'], calendar_propose: ['calendar_create', 'calendar_update'] },
  others: [...mailChanges, ...calendarChanges],
  simpler,
  agents,
  suites: { ...suites, state: strictState },
  upgrade: restoreBriefs,
  released: { ...RELEASED_SYSTEM_PROMPTS, tools: basicTools(tools) },
});

/** The built-in world. Its `state` keeps its type, so that a user's world can extend it. */
export const assistant = Object.assign(world, { state: strictState });
