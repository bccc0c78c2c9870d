import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { desk, FILESYSTEM, notes } from './desk.ts';

const choose = (decision, reason) => ({ action: 'accept', content: { decision, ...(reason && { reason }) } });
const soon = (value) => expect.poll(value);

/** A client that shows forms. `person.answer` says what comes back from the next one. */
function person(elicitation = {}) {
  const made = {
    forms: [],
    answer: () => ({ action: 'decline' }),
    capabilities: { elicitation },
    prepare: (client) =>
      client.setRequestHandler('elicitation/create', ({ params }, context) => {
        made.forms.push(params);
        return made.answer(context);
      }),
  };
  return made;
}

describe.each(['legacy', 'auto'])('with a %s client', (mode) => {
  test('a choice in the form grants or rejects, by name, and a decision from elsewhere still counts', async () => {
    const { folder, store, approver, interlock, connect } = await desk({
      mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
      interlock: { files: { reads: ['read_text_file'], approveInChat: 'robin' } },
    });
    const path = join(folder, 'scratch', 'note.txt');
    await (await connect()).goLive('files', 'write_file', { path, content: 'first' });
    writeFileSync(path, 'old line\n');
    const robin = person();
    const { call } = await connect(mode, { INTERLOCK_WAIT: '30s', FORCE_COLOR: '1' }, robin);

    let inTerminal = '';
    robin.answer = async () => {
      inTerminal = (await interlock('approvals', 'list', '--store', store)).stdout;
      return choose('grant');
    };
    const content = 'new ``` line\n';
    expect(await call('write_file', { path, content })).toHaveProperty('content');
    expect(readFileSync(path, 'utf8')).toBe(content);
    const [{ message, requestedSchema }] = robin.forms;
    const shown = message.split(/^````$/m)[1].trim();
    expect(shown).toMatch(/old line[\s\S]*new ``` line/);
    expect(inTerminal).toContain(shown.split('expires')[0]);
    expect(requestedSchema.required).toEqual(['decision']);
    expect(JSON.stringify(requestedSchema)).not.toContain('default');

    robin.answer = () => choose('reject', 'Too blunt');
    const rejected = await call('write_file', { path, content: 'blunt' });
    expect(rejected).toMatchObject({ code: 'approval_rejected', message: expect.stringContaining('Too blunt') });

    robin.answer = async ({ mcpReq }) => {
      await approver.grant((await approver.pending())[0].id, { by: 'dana' });
      // An older client's form is closed for it.
      if (mode === 'legacy') await soon(() => mcpReq.signal.aborted).toBe(true);
      robin.finished = true;
      return choose('reject');
    };
    expect(await call('write_file', { path, content: 'last' })).toHaveProperty('content');
    await soon(() => robin.finished).toBe(true);
    expect([readFileSync(path, 'utf8'), robin.forms.length]).toEqual(['last', 3]);

    await interlock('export', 'files', '--store', store, '--out', 'log.jsonl');
    const inChat = readFileSync(join(folder, 'log.jsonl'), 'utf8')
      .split('\n')
      .filter((line) => /"by":"robin"[^}]*"reason":"In the chat/.test(line))
      .map((line) => JSON.parse(line).type);
    // A newer client's form cannot be closed, so its last answer arrives, and is too late.
    const tooLate = mode === 'auto' ? ['decision.refused'] : [];
    expect(inChat).toEqual(['approval.granted', 'approval.rejected', ...tooLate]);
    expect((await interlock('verify', '--store', store)).stdout).toContain('all hold');
  });

  test('after its dry run a tool goes live in the chat, but only by a choice of how long', async () => {
    const { folder, connect, connector } = await desk({
      mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
      interlock: { files: { reads: ['read_text_file'], approveInChat: 'robin' } },
    });
    const robin = person();
    const { call } = await connect(mode, { INTERLOCK_WAIT: '40s' }, robin);
    const answering = (...answers) => {
      robin.answer = () => answers.shift();
    };
    const [path, other] = ['note.txt', 'new'].map((name) => join(folder, 'scratch', name));

    answering(choose('grant'), choose('7d'));
    expect(await call('write_file', { path, content: 'first' })).toHaveProperty('content');
    expect(readFileSync(path, 'utf8')).toBe('first');
    expect(robin.forms[1].message).toMatch(/does this tool go live[\s\S]*starting NOW[\s\S]*"first"/);

    const impatient = await connect(mode, { INTERLOCK_WAIT: '1s' }, robin);
    answering(choose('grant'), choose('grant'));
    expect(await impatient.call('create_directory', { path: other })).toMatchObject({ waitsToGoLive: true });
    answering(choose('no'));
    expect((await call('create_directory', { path: other })).code).toBe('dry_run');
    expect([existsSync(other), robin.forms.length]).toEqual([false, 5]);
    const { tools } = JSON.parse((await connector('status', 'files', '--json')).stdout);
    expect(tools.filter(({ enabled }) => enabled).map(({ name }) => name)).toEqual(['write_file']);
  });

  test('a bare accept or decline decides nothing, and only chosen connectors and able clients are asked', async () => {
    const { approver, connect } = await desk({
      mcpServers: { on: notes, off: notes },
      interlock: { on: { approveInChat: 'robin' } },
    });
    const robin = person();
    const { call } = await connect(mode, { INTERLOCK_WAIT: '1s' }, robin);
    const answers = [
      { action: 'accept', content: {} },
      { action: 'accept' },
      { action: 'decline' },
      { action: 'cancel', content: { decision: 'grant' } },
      choose('later'),
      choose(true),
    ];
    for (const answer of answers) {
      robin.answer = () => answer;
      expect((await call('on__add', { text: 'a' })).code).toBe('approval_pending');
    }
    expect(robin.forms).toHaveLength(answers.length);

    robin.answer = () => choose('grant');
    expect((await call('off__add', { text: 'b' })).code).toBe('approval_pending');
    const linksOnly = person({ url: {} });
    for (const client of [linksOnly, {}])
      expect((await (await connect(mode, {}, client)).call('on__add', { text: 'a' })).code).toBe('approval_pending');
    expect([robin.forms.length, linksOnly.forms.length]).toEqual([answers.length, 0]);
    expect(await approver.pending()).toHaveLength(2);
  });
});

test('an answer counts only with the state that was signed for that very call', async () => {
  const { approver, connect } = await desk({ mcpServers: { notes }, interlock: { notes: { approveInChat: 'robin' } } });
  const { client } = await connect('auto', {}, person());
  const call = (text, more) =>
    client.request(
      { method: 'tools/call', params: { name: 'add', arguments: { text }, ...more } },
      { allowInputRequired: true },
    );
  const inputResponses = { approval: choose('grant') };
  const { requestState } = await call('a');
  for (const [text, state] of [
    ['a', undefined],
    ['a', requestState.replace('.', '.e')],
    ['b', requestState],
  ])
    expect(await call(text, { inputResponses, requestState: state })).toHaveProperty('inputRequests');
  expect(await approver.pending()).toHaveLength(2);
  const { inputRequests } = await call('a', { inputResponses, requestState });
  expect(inputRequests.approval.params.message).toContain('does this tool go live');
});
