import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './interlock.ts';

const ON_CALL = ['--approvals', 'on-call'];
const ONLY = ['--only', 'approved-meeting'];

test('the approval protocol is recorded, and replay, fork and resume keep to it', async () => {
  const { json, interlock } = workspace();
  const { runId, approvals } = await json('run', ...ONLY, ...ON_CALL);
  expect(approvals).toBe('on-call');
  expect((await interlock('report', runId)).stdout).toContain('approvals on call');
  expect((await json('show', runId, 'approved-meeting')).events[0].data.approvals).toBe('on-call');
  for (const child of [
    await json('fork', runId, 'approved-meeting', '--at', '4'),
    await json('run', '--resume', runId),
  ]) {
    expect(child).toMatchObject({ approvals: 'on-call', totals: { passed: 1 } });
    expect((await json('replay', child.runId)).divergences).toEqual([]);
  }
  expect(await interlock('run', '--resume', runId, '--approvals', 'explicit')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Leave out --approvals'),
  });
});

test('an unknown protocol is refused with the known ones', async () => {
  expect(await workspace().interlock('run', '--approvals', 'always')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('explicit, on-call'),
  });
});

test("closure's next command repeats the protocol", async () => {
  const { json } = workspace();
  await json('run', ...ON_CALL);
  expect((await json('closure', '--model', 'reference')).next).toContain('--approvals on-call');
});

test('compare says when the protocols differ, and takes a report that names none as explicit', async () => {
  const { json, interlock, folder } = workspace();
  const { approvals: _, ...earlier } = await json('run', ...ONLY);
  writeFileSync(join(folder, 'earlier.json'), JSON.stringify(earlier));
  const { runId } = await json('run', ...ONLY, ...ON_CALL);
  expect((await json('compare', 'earlier.json', earlier.runId)).sameApprovals).toBe(true);
  expect((await interlock('compare', 'earlier.json', runId)).stdout).toContain('protocols: explicit, then on-call');
});
