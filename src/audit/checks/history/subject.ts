import { canonical } from '../../../../events/json.ts';

/** A tool with its arguments, as one text. It names one write, however often that write is tried. */
export const subjectText = (tool: string, args: unknown): string => `${tool} ${canonical(args)}`;
