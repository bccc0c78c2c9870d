import { createInterface } from 'node:readline';
import { visible } from '../output.ts';

export type Questions = {
  /** Shows a list, and gives the items that the user takes. Undefined if the input has ended, which is no answer. */
  choose<Item>(
    heading: string,
    items: Item[],
    label: (item: Item) => string,
    question: string,
  ): Promise<Item[] | undefined>;
  confirm(question: string): Promise<boolean>;
  close(): void;
};

/** Asks on standard error, and reads a line for each answer. With `yes`, every answer is yes. */
export function openQuestions(yes = false): Questions {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  async function ask(question: string): Promise<string | undefined> {
    process.stderr.write(`${visible(question)} `);
    const line: string | undefined = yes ? 'yes' : (await lines.next()).value;
    if (yes || line === undefined || !process.stdin.isTTY) console.error(visible(line ?? 'no'));
    return line?.trim();
  }
  const isYes = (answer = '') => /^y(es)?$/i.test(answer);

  return {
    async choose(heading, items, label, question) {
      console.error(`\n${visible(heading)}`);
      for (const [at, item] of items.entries()) console.error(`${String(at + 1).padStart(4)}  ${visible(label(item))}`);
      for (;;) {
        const answer = await ask(`${question} [y/N, or numbers as in 1 3]`);
        if (answer === undefined) return undefined;
        if (isYes(answer)) return items;
        if (/^(no?)?$/i.test(answer)) return [];
        const numbers = answer.split(/[\s,]+/).map(Number);
        if (numbers.every((number) => items[number - 1] !== undefined))
          return items.filter((_, at) => numbers.includes(at + 1));
        console.error(`Answer y for all, n for none, or with numbers from 1 to ${items.length}.`);
      }
    },
    confirm: async (question) => isYes(await ask(`${question} [y/N]`)),
    close: () => terminal.close(),
  };
}
