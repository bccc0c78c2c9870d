import { NotAppliedError } from '../guard/tool.ts';

/** A simulated service's refusal. `advising` is its wording in older episodes, which must replay as they were. */
export class ServiceError extends NotAppliedError {
  readonly advising: string;

  constructor(message: string, advising = message) {
    super(message);
    this.advising = advising;
  }
}
