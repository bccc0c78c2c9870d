import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../events/errors.ts';
import { addressOf } from '../../address.ts';
import type { Choice, ChoiceResult } from '../../inbox/decide.ts';
import { request, useDocument } from '../documents.ts';

/** Buttons are off this long after a change, since so early a click was meant for what was shown before. */
const ARM_MS = 600;

/** A document that is watched. Its last copy stays in view until the next has come. `reload` asks again at once. */
export function useLive<T extends object>(name: string, fields: Record<string, string | undefined>) {
  const [reloads, setReloads] = useState(0);
  const { data, error } = useDocument<T>(name, { ...fields, reloads: String(reloads) }, true);
  const last = useRef<T>(undefined);
  last.current = data ?? last.current;
  return { data: last.current, isCurrent: !!data && !error, error, reload: () => setReloads((count) => count + 1) };
}

export type Answer = ChoiceResult | { ok: false; message: string };

/** Posts a choice. The page never says by itself that it worked: it shows what the log then says. */
export type Decide = (choice: Choice) => Promise<Answer>;

export async function post(choice: Choice): Promise<Answer> {
  try {
    const body = JSON.stringify(choice);
    return (await request<ChoiceResult>(addressOf('decide'), { method: 'POST', body })) ?? { ok: true };
  } catch (error) {
    return { ok: false, message: messageOf(error) };
  }
}

/** Whether `shown` has stayed the same for long enough to have been seen. */
export function useArmed(shown: string): boolean {
  const [armedFor, arm] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => arm(shown), ARM_MS);
    return () => {
      clearTimeout(timer);
      arm(undefined);
    };
  }, [shown]);
  return armedFor === shown;
}
