import { userInfo } from 'node:os';
import type { Store } from '../../events/stores/store.ts';
import { type Approver, openApprover } from '../guard/open-approver.ts';
import { type CommonOptions, live, withStore } from './store.ts';

export type ApprovalsOptions = CommonOptions & { by?: string; reason?: string; conversation?: string };

export const personOf = ({ by }: { by?: string }): string =>
  by ?? (process.env.USER || process.env.USERNAME || userInfo().username);

export function withApprover<T>(
  options: ApprovalsOptions,
  create: boolean,
  use: (approver: Approver, store: Store) => Promise<T>,
): Promise<T> {
  const conversations = options.conversation === undefined ? undefined : [options.conversation];
  return withStore(live(options), create, async (store) => use(await openApprover({ store, conversations }), store));
}
