import { expect, test } from 'vitest';
import { workspace } from '../../cli/interlock.ts';
import { openForTest } from '../../events/locations.ts';
import { desk } from '../mcp/desk.ts';
import { recordPassedCheck } from '../passed-check.ts';
import { freshMailbox } from './fixture.ts';
import { PASSWORD } from './servers.js';

test('after a failed sign-in, the next step is to check again, though an earlier check passed', async (context) => {
  const { options, ana } = await freshMailbox(context);
  const { file, store, approver, connect, connector } = await desk({ mail: { post: options } });
  const { call } = await connect('legacy', { TEST_MAIL_PASSWORD: PASSWORD });
  const note = { to: [ana], subject: 'Rehearsal', body: 'Hello' };
  const { approval } = await call('mail_send', note);
  await recordPassedCheck(await openForTest(store), 'post');
  await approver.grant(approval.id, { by: 'dana' });
  await call('mail_send', note);
  expect((await connector('status', 'post')).stdout).toContain('Next: interlock connector enable post');

  const check = ['connector', 'check', 'post', '--config', file, '--store', store];
  const { code, stdout } = await workspace().run(check, { TEST_MAIL_PASSWORD: 'mistyped' });
  expect([code, stdout]).toEqual([1, expect.stringContaining('FAILED  connection')]);
  expect(stdout).toContain('Next: interlock connector check post');
  expect(stdout).not.toContain('connector enable');
});
