import { clearScreenDown, cursorTo, moveCursor } from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../events/errors.ts';
import { print, visible } from './output.ts';

const POLL_MS = 300;
const BELL = '\x07';

/** The keyboard and screen of `approvals watch`. Whenever it waits, it prints what `news` gives. */
export class WatchTerminal {
  readonly #lines = createInterface({ input: process.stdin, output: process.stdout, prompt: '' });
  readonly #closed = new AbortController();
  /** Aborts on Ctrl-C, and when the input ends. */
  readonly signal: AbortSignal = this.#closed.signal;
  readonly #news: () => Promise<string[]>;
  #isAsking = false;

  constructor(news: () => Promise<string[]>) {
    this.#news = news;
    this.#lines.on('close', () => this.#closed.abort()).on('SIGINT', () => this.close());
  }

  close(): void {
    this.#lines.close();
  }

  ring(): void {
    if (this.#lines.terminal) process.stdout.write(BELL);
  }

  /** Waits a moment, and prints the news. A line that is typed while no question is open is dropped. */
  async idle(): Promise<void> {
    await sleep(POLL_MS, undefined, { signal: this.signal });
    this.#printAbovePrompt(await this.#news());
  }

  /** Gives the answer, or undefined if `isOutOfDate` holds before it comes or as it comes. */
  async ask(prompt: string, isOutOfDate = async () => false): Promise<string | undefined> {
    // Clear whatever was typed before the question was shown, on both sides of the cursor.
    if (this.#lines.terminal) for (const name of ['u', 'k']) this.#lines.write(null, { ctrl: true, name });
    const withdrawn = new AbortController();
    const withdraw = () => withdrawn.abort();
    this.signal.throwIfAborted();
    this.signal.addEventListener('abort', withdraw);
    this.#isAsking = true;
    const answering = this.#lines.question(prompt, { signal: withdrawn.signal }).finally(() => {
      this.#isAsking = false;
    });
    try {
      for (;;) {
        const answer = await Promise.race([answering, sleep(POLL_MS, undefined)]);
        if (await isOutOfDate()) return undefined;
        if (answer !== undefined) return answer;
        this.#printAbovePrompt(await this.#news());
      }
    } finally {
      this.signal.removeEventListener('abort', withdraw);
      if (this.#isAsking) withdraw();
    }
  }

  /** Gives the keyboard to an editor. What went wrong there is printed, so that the question can be asked again. */
  lend<T>(use: () => T): T | undefined {
    const wasRaw = process.stdin.isRaw;
    this.#lines.pause();
    if (wasRaw) process.stdin.setRawMode(false);
    try {
      return use();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      print(visible(error.message));
      return undefined;
    } finally {
      if (wasRaw) process.stdin.setRawMode(true);
      this.#lines.resume();
    }
  }

  /** An open question stays last on the screen, with what has been typed so far. */
  #printAbovePrompt(texts: string[]): void {
    if (texts.length === 0 || this.signal.aborted) return;
    if (!this.#isAsking) print(...texts);
    else if (!this.#lines.terminal) print('', ...texts);
    else {
      const { rows } = this.#lines.getCursorPos();
      moveCursor(process.stdout, 0, -rows);
      cursorTo(process.stdout, 0);
      clearScreenDown(process.stdout);
      // To draw a prompt again, readline first goes up by the rows that it had.
      print(texts.join('\n') + '\n'.repeat(rows));
      this.#lines.prompt(true);
    }
  }
}
