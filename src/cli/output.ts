import { visible } from '../reports/text.ts';

export { counted, duration, number, percent, quoted, visible } from '../reports/text.ts';

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): void {
  const text = JSON.stringify(value, null, process.stdout.isTTY ? 2 : 0);
  print(text.replace(/[^\n -~]+/g, visible));
}
