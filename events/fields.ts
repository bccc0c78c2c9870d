import { z } from 'zod';
import { isObject, type Json, type JsonObject } from './json.ts';

// Stored data has been through JSON.parse, so only its outermost shape needs a check.
export const json = z.custom<Json>((value) => value !== undefined, 'expected a JSON value');
export const jsonObject = z.custom<JsonObject>(isObject, 'expected an object');
export const count = z.int().nonnegative();
export const durationMs = z.number().positive();
