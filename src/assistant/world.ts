import { assistantBase } from './base.ts';
import { scripts } from './scripts.ts';

/** The built-in world, whole. */
export const assistant = { ...assistantBase, ...scripts };
