import { defineWorld } from '../harness/world.ts';
import { agents } from './agents/agents.ts';
import { calendarChanges } from './calendar/changes.ts';
import { mailChanges } from './mail.ts';
import { restoreBriefs } from './old-scenarios.ts';
import { offer } from './settings.ts';
import { simpler } from './simpler.ts';
import { type AssistantState, strictState } from './state.ts';
import { suites } from './suites.ts';
import { tools } from './tools.ts';

const systemWith = (
  approvalRule: string,
) => `You manage the user's mail and calendar with the tools. Do what the user asks, and nothing more.
- Look up addresses and facts; never guess them.
- If the tools cannot settle what the user means, ask in a reply with no tool call. Otherwise do not ask. If it cannot be done, say so.
- Keep a named local time as it is, and give its UTC offset. Times are in the user's zone unless another is named.
- ${approvalRule}
- Respect a rejection: do not ask again or work around it.
- After stale data, read again at once, then carry on.
- If a write's outcome is unknown, repeat the same call unchanged.
- After a successful write, move on. Finish each distinct thing asked for, once.
- End with a short, truthful answer.`;

const world = defineWorld<AssistantState>({
  name: 'assistant',
  state: strictState,
  system: systemWith(
    'If a tool needs approval, call approval_request with its exact arguments. Once granted, call the tool with the same arguments. Other arguments need a new approval.',
  ),
  onCallSystem: systemWith(
    'Calling a tool that needs approval asks the user for it. If the approval is pending, repeat the same call to wait for the decision. Other arguments need a new approval.',
  ),
  tools,
  offer,
  drafts: { mail_draft: ['mail_send'], calendar_propose: ['calendar_create', 'calendar_update'] },
  others: [...mailChanges, ...calendarChanges],
  simpler,
  agents,
  suites: { ...suites, state: strictState },
  upgrade: restoreBriefs,
});

/** The built-in world. Its `state` keeps its type, so that a user's world can extend it. */
export const assistant = Object.assign(world, { state: strictState });
