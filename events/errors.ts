/** Wrong usage or bad input. The message names the cause and the remedy, and needs no stack trace. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A model server cannot be reached or answers with an error. The message is one line, with the remedy. */
export class ServerError extends Error {
  override name = 'ServerError';
}

/** The store cannot be opened, read or appended to. */
export class StoreError extends Error {
  override name = 'StoreError';
}

/** A recorded event does not fit its schema, its hash or its machine. */
export class LogError extends Error {
  override name = 'LogError';
  readonly stream: string;
  readonly seq: number;
  readonly problem: string;

  constructor({ stream, seq }: { stream: string; seq: number }, problem: string) {
    super(`${stream}, event ${seq}: ${problem}`);
    this.stream = stream;
    this.seq = seq;
    this.problem = problem;
  }
}

/** The message of anything that was thrown. Users' code may throw any value, so this never throws itself. */
export function messageOf(error: unknown): string {
  try {
    return String(Object(error).message ?? error ?? '');
  } catch {
    return '';
  }
}
