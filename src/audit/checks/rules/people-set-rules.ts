import { STORE_RULES_STREAM } from '../../../../events/streams.ts';
import { defineCheck } from '../check.ts';

/** Rules change only by a person's command, and a command for the whole store takes effect once, in its turn. */
export const peopleSetRules = defineCheck({
  rule: 'people set rules',
  start() {
    let commands = 0;
    let last: { id: string; seq: number } | undefined;
    return ({ type, data, stream, seq }) => {
      if (type === 'fuzz.observed' && data.kind === 'grants' && commands > (data.ruleCommands ?? 0))
        return `the person gave ${data.ruleCommands ?? 0} commands on rules, and the log holds ${commands}`;
      if (type !== 'rules.set' && type !== 'rules.reset') return;
      commands++;
      const { by, store } = data;
      const earlier = last;
      last = store ?? last;
      if (by.trim() === '') return 'the rules were changed, and the record names no person';
      if (stream === STORE_RULES_STREAM && (store?.seq !== seq || store.id !== (earlier ?? store).id))
        return 'a command for the whole store is not marked with that store and its own position';
      if (store && store.id === earlier?.id && store.seq <= earlier.seq)
        return `the store's command ${store.seq} took effect after its command ${earlier.seq}`;
    };
  },
});
