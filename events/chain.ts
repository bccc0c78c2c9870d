import { hash } from 'node:crypto';
import type { Row } from './stores/store.ts';

/** The position and hash of the last event of a stream, or of the last one read. */
export type Head = { seq: number; hash: string };

/** The head of a stream that has no events. */
export const EMPTY: Head = { seq: 0, hash: '' };

export const digest = (text: string): string => hash('sha256', text);

/** Each hash covers the one before it, so the last one vouches for a whole stream. The first follows ''. */
export const chainHash = (previous: string, { stream, seq, at, type, json }: Omit<Row, 'hash'>): string =>
  digest(`${previous}\n${stream}\n${seq}\n${at}\n${type}\n${json}`);
