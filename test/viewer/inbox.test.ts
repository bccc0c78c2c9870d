import { expect, test } from 'vitest';
import { openApprover } from '../../src/index.ts';
import { inboxOf } from '../../src/viewer/inbox.ts';
import { dana, given, meeting } from '../guard/fixture.ts';

test('the inbox tells what will change, and of a near twin', async () => {
  const guard = await given({ preview: ({ title }) => ({ title: 'Rename', before: 'Old', after: title }) });
  await guard.approver.reject(await guard.ask(), dana);
  await guard.ask({ ...meeting, title: 'plan' });
  const { items } = await inboxOf({ approver: await openApprover({ store: guard.store, now: guard.now }), ...dana });
  expect(items.map(({ details }) => details)).toEqual([
    expect.stringMatching(/- 1 \| Old\n\+ 1 \| plan\n.*nearly identical call was rejected.*differs in title/s),
  ]);
});
