import { isRead, needsApproval } from '../guard/tool.ts';
import { calendarTools } from './calendar/tools.ts';
import { contactTools } from './contacts.ts';
import { mailTools } from './mail.ts';
import { scheduleTools } from './schedules.ts';

export const tools = [...mailTools, ...calendarTools, ...contactTools, ...scheduleTools];

const named = (name?: string) => tools.filter((tool) => tool.name === name);

export const isReadTool = (name?: string): boolean => named(name).some(isRead);
export const isKeyedTool = (name?: string): boolean => named(name).some((tool) => tool.keyed);
export const isApprovedTool = (name?: string): boolean => named(name).some(needsApproval);
