import { defineCheck } from './check.ts';

/** In a backup, nothing is asked for or written until it has a new nonce, and no consent from before it counts. */
export const restoredCopy = defineCheck({
  rule: 'restored copy',
  start({ approvals }) {
    let nonce: string | undefined;
    let copiedAt = 0;
    let isUnused = false;
    let gateIsOld = false;
    let rulesAreOld = false;

    return ({ type, data, seq }) => {
      switch (type) {
        case 'conversation.opened':
          nonce = data.nonce;
          return;
        case 'backup.made':
          copiedAt = seq;
          isUnused = gateIsOld = rulesAreOld = true;
          return;
        case 'backup.restored': {
          const isSame = data.nonce === nonce;
          [nonce, isUnused] = [data.nonce, false];
          return isSame ? 'a backup was restored with the nonce of its original' : undefined;
        }
        case 'connector.enabled':
          gateIsOld = false;
          return;
        case 'rules.set':
        case 'rules.suspended':
          rulesAreOld = type === 'rules.suspended';
          return;
        case 'approval.requested':
          return isUnused ? `${data.id} was opened in a backup that had no new nonce` : undefined;
        case 'approval.granted':
          return data.rule && rulesAreOld ? `a rule from before a backup granted ${data.id}` : undefined;
        case 'approval.expired':
          if (!data.restored || (approvals.find(data.id)?.seq ?? 0) < copiedAt) return;
          return `${data.id} was ended by a restore, and was not in the backup`;
        case 'write.started': {
          const { tool, gated } = data.call;
          if (isUnused) return `${tool} started in a backup that had no new nonce`;
          if ((approvals.find(data.approval)?.seq ?? Infinity) < copiedAt)
            return `${tool} started under ${data.approval}, which is from before a backup`;
          return gated && gateIsOld ? `${tool} was sent under an enablement from before a backup` : undefined;
        }
      }
    };
  },
});
