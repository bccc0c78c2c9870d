import { sameJson } from '../../../events/json.ts';
import type { Never, UserRule } from '../../../events/rule-set.ts';
import type { RulesInForce, RulesView } from '../../../snapshots/rules.ts';
import { ruleStateTexts, toolsText } from '../../reports/rule-text.ts';
import { when } from '../../reports/scope.ts';
import { type ApprovalsOptions, withApprover } from '../approver.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { live, storeExists } from '../store.ts';

type InConversation = RulesView & { conversation: string };

export default async function show(options: ApprovalsOptions): Promise<number> {
  // Someone who has not used the proxy yet has no store, and no rules.
  const isNew = options.store === undefined && !storeExists(live(options));
  const { set, conversations } = isNew
    ? { set: undefined, conversations: [] }
    : await withApprover(options, false, (approver) => approver.rules());
  if (options.json) {
    printJson({ set: set ?? null, conversations });
    return EXIT.ok;
  }
  // A program may have given a conversation rules of its own.
  const sharing = conversations.filter(({ rules }) => sameJson(rules, set?.rules));
  const own = conversations.filter((each) => !sharing.includes(each));
  const blocks = [
    ...(set ? [linesOf('In force', set, sharing)] : []),
    ...own.map((each) => linesOf(`In ${each.conversation} alone`, each, [each])),
  ];
  if (blocks.length === 0)
    print('No rules are in force, so a person decides every write. Begin with: interlock rules init');
  else print(blocks.map((lines) => lines.map(visible).join('\n')).join('\n\n'));
  return EXIT.ok;
}

function linesOf(
  heading: string,
  { rules, never, by, setAt }: RulesInForce,
  conversations: InConversation[],
): string[] {
  const statesOf = (rule: UserRule) =>
    conversations.flatMap(({ conversation, states }) => {
      const parts = states.filter(({ name }) => name === rule.name).flatMap((state) => ruleStateTexts(rule, state));
      return parts.length > 0 ? [`    in ${conversation}: ${parts.join('; ')}`] : [];
    });
  return [
    `${heading}: ${counted(rules.length, 'rule')}, set by ${by} on ${when(setAt)}.`,
    ...(conversations.some(({ suspended }) => suspended)
      ? ['They come from a backup, and allow nothing until you set them again.']
      : []),
    ...rules.flatMap((rule) => ['', ...ruleLines(rule.then, rule), ...statesOf(rule)]),
    ...never.flatMap((each) => ['', ...ruleLines('never, without a person,', each)]),
  ];
}

function ruleLines(effect: string, { name, tool, when, limit, after, machine }: Never & Partial<UserRule>): string[] {
  const allows = effect === 'allow';
  const amount =
    limit?.sum === undefined ? counted(limit?.count ?? 0, 'write') : `a sum of ${limit.max} in ${limit.sum}`;
  const details = [
    when && `when ${when}`,
    after &&
      `after ${toolsText(after.tool)}${after.when ? ` when ${after.when}` : ''}, ${after.within ? `for ${after.within}` : 'until a reset'}`,
    limit && `${allows ? 'up to' : 'beyond'} ${amount} per ${limit.per}`,
    machine && `where its machine has ${allows ? 'a' : 'no'} transition. "interlock chart" draws it from the file`,
  ];
  return [`${name}: ${effect} ${toolsText(tool)}`, ...details.flatMap((detail) => (detail ? `  ${detail}` : []))];
}
