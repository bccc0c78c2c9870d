import { erasedScope } from '../../../events/erased.ts';
import { scopeText } from '../../../events/json.ts';
import { Log } from '../../../events/log.ts';
import type { Store } from '../../../events/stores/store.ts';
import type { Binding } from '../../../machines/guard/binding.ts';

/** The scope that an erased one stands for, if the same call has been made and refused since. */
export async function refusedAgain(store: Store, stream: string, erased: Binding): Promise<string | undefined> {
  let found: string | undefined;
  await new Log(store, stream).pull(({ type, data }) => {
    const scope = type === 'write.refused' && data.call.tool === erased.tool && scopeText(data.call.args);
    if (scope && scope !== erased.scope && erasedScope(scope) === erased.scope) found = scope;
  });
  return found;
}
