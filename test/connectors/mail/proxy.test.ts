import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MailComposer from 'nodemailer/lib/mail-composer';
import PostalMime from 'postal-mime';
import { expect, test } from 'vitest';
import { agents } from '../../../src/assistant/agents/agents.ts';
import { canonical } from '../../../src/assistant/canonical.ts';
import { given as givenWorld } from '../../assistant/given.ts';
import { desk } from '../mcp/desk.ts';
import { freshMailbox, SENT } from './fixture.ts';
import { PASSWORD } from './servers.js';

/** The reference agent plays a scenario. Its mail calls go to `callMail`, and the others to the simulation. */
async function play(scenario, brief, callMail) {
  const world = givenWorld(scenario.state, scenario.zone);
  world.now = Date.parse(scenario.now);
  const respond = agents.reference.open(brief, scenario);
  const messages = [{ role: 'user', content: scenario.request }];
  const made = [];
  while (messages.length < 80) {
    const [call] = (await respond({ messages, tools: [{ function: { name: 'mail_search' } }] })).data.calls;
    if (!call) return made;
    const { id, name, args } = call;
    const result = name.startsWith('mail_') ? await callMail(name, args) : { ok: true, value: world.call(name, args) };
    made.push({ name, args, result });
    messages.push(
      { role: 'assistant', content: '', tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }] },
      { role: 'tool', tool_call_id: id, content: JSON.stringify(result) },
    );
  }
  throw new Error(`The agent did not finish ${scenario.id}: ${JSON.stringify(made.at(-1))}`);
}

test('through the proxy, a scripted agent does the mail work of the canonical workflows', {
  timeout: 240_000,
}, async (context) => {
  const { options, servers, stored, me, ana } = await freshMailbox(context, 'example.test');
  const letters = canonical.flatMap(({ state }) => state.mail);
  for (const { name, from, subject, body, date } of letters) {
    servers.addUser(from);
    const fields = { from: { name, address: from }, to: me, subject, text: body, date: new Date(date) };
    servers.plant(me, await new MailComposer(fields).compile().build(), fields.date);
  }
  const { folder, approver, connector, connect } = await desk({ mail: { work: options } });
  const { client, call, approved } = await connect('legacy', { TEST_MAIL_PASSWORD: PASSWORD });
  const offered = (await client.listTools()).tools.map(({ name }) => name);
  expect(offered.sort().join(' ')).toBe(
    'interlock_execute mail_draft mail_folders mail_move mail_read mail_search mail_send',
  );

  const rehearsal = { to: [ana], subject: 'Rehearsal', body: 'Hello' };
  expect((await call('mail_draft', rehearsal)).code).toBe('dry_run');
  expect((await approved('mail_send', rehearsal)).code).toBe('dry_run');
  const checked = await connector('check', 'work');
  expect(checked.code, checked.stdout + checked.stderr).toBe(0);
  expect((await connector('enable', 'work', '--tools', 'mail_draft,mail_send', '--for', '1h', '--yes')).code).toBe(0);

  async function callMail(name, args) {
    const answer = await call(name, args);
    if (answer.code === 'approval_pending') await approver.grant(answer.approval.id, { by: 'dana' });
    return answer.content ? JSON.parse(answer.content[0].text) : answer;
  }

  for (const scenario of canonical) {
    const made = await play(scenario, scenario.brief, callMail);
    for (const { tool, expect: wanted } of scenario.stages) {
      const calls = made.filter(({ name }) => name === tool);
      if (tool === 'mail_read') {
        const { body } = letters.find(({ id }) => id === wanted.id);
        expect(calls.map(({ result }) => result.value.body)).toContain(body);
      }
      // The addresses and the proposed times are to be found only in the mail.
      if (wanted.attendees) expect(calls.at(-1).args.attendees.toSorted()).toEqual(wanted.attendees);
      if (tool === 'calendar_propose') expect(Date.parse(calls.at(-1).args.start)).toBe(Date.parse(wanted.start));
    }
  }
  const inBrief = async (address, name) =>
    (await Promise.all((await stored(address, name)).map((text) => PostalMime.parse(text))))
      .map(({ to, text }) => `${to[0].address} ${text.match(/\$[\d,]+\d|PO-\d+/g)}`)
      .sort();
  const maya = 'maya.chen@example.test';
  expect(await inBrief(me, 'Drafts')).toEqual([`${maya} $48,250`, 'priya.raman@example.test PO-73164']);
  expect(await stored(me, SENT)).toEqual([]);

  // No canonical workflow sends, so the first is played again with that one change.
  const [first] = canonical;
  await play(first, { ...first.brief, tasks: first.brief.tasks.map((task) => ({ ...task, send: true })) }, callMail);
  expect([await inBrief(maya), await inBrief(me, SENT), await stored(ana)]).toEqual([
    [`${maya} $48,250`],
    [`${maya} $48,250`],
    [],
  ]);

  const log = readdirSync(folder).flatMap((name) =>
    name.startsWith('live.db') ? readFileSync(join(folder, name), 'latin1') : [],
  );
  expect([log.join().includes(maya), log.join().includes(PASSWORD)]).toEqual([true, false]);
});
