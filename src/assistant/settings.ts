import type { JsonObject } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import type { Stage } from '../../events/scenario.ts';
import { calendarCancel, calendarCreate, calendarList, calendarPropose, calendarUpdate } from '../domains/calendar.ts';
import {
  calendarAvailability,
  calendarRespond,
  fullCalendarCancel,
  fullCalendarCreate,
  fullCalendarList,
  fullCalendarUpdate,
} from '../domains/calendar-full.ts';
import { contactsSearch } from '../domains/contacts.ts';
import { mailDraft, mailSearch, mailSend } from '../domains/mail.ts';
import { fullMailDraft, fullMailSearch, fullMailSend, mailFolders, mailMove } from '../domains/mail-full.ts';
import { scheduleCreate, scheduleList } from '../domains/schedules.ts';
import type { ToolRules } from '../guard/tool.ts';
import type { WorldTool } from '../harness/world.ts';
import type { AssistantState } from './state.ts';

// A scenario plays in a setting. `office` offers every tool. `basic` offers fewer, with fewer fields. `drafting` is
// `basic` with only the built-in tools that read mail and save a draft.

type Tools = WorldTool<AssistantState>[];

const OFFICE_ONLY: ToolRules[] = [mailFolders, mailMove, calendarRespond, calendarAvailability, contactsSearch];

const BASIC_FORMS: [full: ToolRules, basic: ToolRules][] = [
  [fullMailSearch, mailSearch],
  [fullMailDraft, mailDraft],
  [fullMailSend, mailSend],
  [fullCalendarList, calendarList],
  [fullCalendarCreate, calendarCreate],
  [fullCalendarUpdate, calendarUpdate],
  [fullCalendarCancel, calendarCancel],
];

/** A built-in tool is known by its schema too. So a user's own tools are always offered, whatever their names. */
const isAmong = (builtIn: ToolRules[], tool: ToolRules) =>
  builtIn.some(({ name, input }) => name === tool.name && input === tool.input);

export const basicTools = memoOf(
  (tools: Tools): Tools =>
    tools.flatMap((tool) => {
      if (isAmong(OFFICE_ONLY, tool)) return [];
      const [full, basic] = BASIC_FORMS.find(([each]) => isAmong([each], tool)) ?? [];
      if (!full || !basic) return [tool];
      const description = tool.description === full.description ? basic.description : tool.description;
      return [{ ...tool, input: basic.input, description }];
    }),
);

const BEYOND_DRAFTING: ToolRules[] = [
  mailSend,
  calendarList,
  calendarPropose,
  calendarCreate,
  calendarUpdate,
  calendarCancel,
  scheduleList,
  scheduleCreate,
];

const draftingTools = memoOf(
  (tools: Tools): Tools => basicTools(tools).filter((tool) => !isAmong(BEYOND_DRAFTING, tool)),
);

export function offer(tools: Tools, { setting }: AssistantState): Tools {
  if (setting === 'office') return tools;
  return setting === 'drafting' ? draftingTools(tools) : basicTools(tools);
}

/** The optional fields that make a write reach further. */
const EXTRAS: Record<string, JsonObject> = {
  mail_draft: { cc: null },
  mail_send: { cc: null },
  calendar_create: { repeat: null },
  calendar_update: { repeat: null, wholeSeries: null },
  calendar_cancel: { wholeSeries: null },
};

/** A stage that expects nothing stands for any call at all, and stays so. */
function closed(stage: Stage): Stage {
  const extras = Object.keys(stage.expect).length > 0 && EXTRAS[stage.tool ?? ''];
  // The stage's own fields come first, since a message shows only the first few.
  return extras ? { ...stage, expect: { ...stage.expect, ...extras, ...stage.expect } } : stage;
}

/** A field that a stage leaves out is free. These stages refuse a copy or a series unless they ask for it. */
export const withoutExtras = (stages: Stage[], { setting }: JsonObject): Stage[] =>
  setting === 'office' ? stages.map(closed) : stages;
