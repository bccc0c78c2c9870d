import { hash } from 'node:crypto';
import { LogError } from './errors.ts';
import type { Row } from './stores/store.ts';

export const digest = (text: string): string => hash('sha256', text);

/** Each hash covers the one before it, so the last one vouches for a whole stream. The first follows ''. */
export const chainHash = (previous: string, { stream, seq, at, type, json }: Omit<Row, 'hash'>): string =>
  digest(`${previous}\n${stream}\n${seq}\n${at}\n${type}\n${json}`);

export function dataOf(row: Row): unknown {
  try {
    return JSON.parse(row.json);
  } catch {
    throw new LogError(row, 'it is torn: its data is not JSON');
  }
}
