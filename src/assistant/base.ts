import { defineWorld } from '../harness/world.ts';
import { calendarChanges } from './calendar/changes.ts';
import { mailChanges } from './mail.ts';
import { basicTools, offer } from './settings.ts';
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
  suites: { ...suites, state: strictState },
  scripts: async () => (await import('./scripts.ts')).scripts,
  released: { ...RELEASED_SYSTEM_PROMPTS, tools: basicTools(tools) },
});

/** The built-in world as the library exports it. Its `state` keeps its type, so that a user's world can extend it. */
export const assistantBase = Object.assign(world, { state: strictState });
