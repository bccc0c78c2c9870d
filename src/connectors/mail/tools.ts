import type { Probe } from '../../../events/connector-events.ts';
import { INBOX } from '../../domains/mail-results.ts';
import { isRead } from '../../guard/tool.ts';
import type { Connector } from '../connector-type.ts';
import type { Account } from './account.ts';
import { draftTool } from './draft.ts';
import { folderNamed } from './folders.ts';
import { type Imap, imapOf } from './imap.ts';
import { moveTool } from './move.ts';
import { readTools } from './reads.ts';
import { sendTool } from './send.ts';
import { openSmtp } from './smtp.ts';

export function mailConnector(account: Account): Connector {
  const imap = imapOf(account);
  const servers = [account.imap, account.smtp].map(({ host, port }) => `${host}:${port}`);
  const destination = [...servers, account.username, account.address].join(' ');
  const tools = [
    ...readTools(imap, account),
    draftTool(imap, account),
    sendTool(imap, account),
    moveTool(imap, account.zone),
  ];
  return {
    tools: tools.map((tool) => (isRead(tool) ? tool : { ...tool, gated: true, destination })),
    probes: () => probe(imap, account),
  };
}

/** It signs in to both servers, and throws if either refuses. It sends nothing. */
async function probe(imap: Imap, account: Account): Promise<Probe[]> {
  const writable = await imap(undefined, async (session) => {
    const { readOnly } = await session.open(folderNamed(session.folders, INBOX), 'for writing');
    return !readOnly;
  });
  (await openSmtp(account)).close();
  const detail = `Both servers take the sign-in, and the account may ${writable ? 'write to' : 'only read'} the Inbox.`;
  return [{ name: 'right to write', passed: writable, detail }];
}
