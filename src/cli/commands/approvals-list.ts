import { approvalText, unknownText } from '../approval-text.ts';
import { type ApprovalsOptions, withApprover } from '../approver.ts';
import { EXIT } from '../exit.ts';
import { storeText } from '../format-command.ts';
import { print, printJson, visible } from '../output.ts';
import { live, shownLocation, storeExists } from '../store.ts';

export default async function list(options: ApprovalsOptions): Promise<number> {
  const { approvals, unknown, damaged } = storeExists(live(options))
    ? await withApprover(options, false, async (approver) => ({
        approvals: [...(await approver.pending()), ...(await approver.granted())],
        unknown: await approver.unknown(),
        damaged: await approver.damaged(),
      }))
    : { approvals: [], unknown: [], damaged: [] };

  if (options.json)
    printJson([...approvals, ...unknown.map((write) => ({ ...write, state: 'unknown', expiresAt: null }))]);
  else if (approvals.length + unknown.length === 0)
    print(`Nothing waits for you in ${visible(shownLocation(live(options)))}.`);
  else {
    const store = storeText(options);
    const inState = (wanted: string) => approvals.filter(({ state }) => state === wanted);
    const how = [
      unknown.length > 0 &&
        `For an unknown outcome, look at the service. Then add --applied or --not-applied to: interlock approvals resolve ID${store}`,
      approvals.length > 0 && `Decide with: interlock approvals grant|reject|revoke ID${store}`,
    ];
    // What waits for a decision comes last, where it stays on the screen.
    print(
      [
        ...unknown.map(unknownText),
        ...[...inState('granted'), ...inState('amended'), ...inState('pending')].map((approval) =>
          approvalText(approval),
        ),
        how.filter(Boolean).join('\n'),
      ].join('\n\n'),
    );
  }
  return damaged.length > 0 ? EXIT.unjudged : EXIT.ok;
}
