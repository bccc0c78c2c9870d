import type { Json } from '../../../events/json.ts';
import { visible } from '../../reports/text.ts';

export const textOf = (value: Json | undefined): string =>
  visible(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
