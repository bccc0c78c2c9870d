/** At most `length` characters of a text, followed by an ellipsis if there was more. */
export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** Ends someone else's words with a full stop, so that ours can follow. */
export const sentence = (text: string): string => (/[.!?…]$/.test(text) ? text : `${text}.`);
