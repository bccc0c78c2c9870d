// A match holds the second dollar sign that keeps it literal, the variable's name, and its fallback.
/** In `env` and `headers`: `${NAME}` or `${env:NAME}`. */
export const VARIABLE = /(\$?)\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;
/** Elsewhere only `${env:NAME}`, since an argument may be a shell script with variables of its own. */
export const EXPLICIT_VARIABLE = /(\$?)\$\{env:(\w+)(?::-([^}]*))?\}/g;

export const hasVariable = (text: string): boolean => text.search(EXPLICIT_VARIABLE) >= 0;
