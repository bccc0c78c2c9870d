/** The lines of one section of a report. Those that are false or undefined are left out. */
export type Lines = (string | false | undefined)[];

/** How many rows of a table or a list fit a screen. */
export const MAX_ROWS = 20;
