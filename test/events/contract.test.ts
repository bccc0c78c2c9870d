import { describe, expect, test } from 'vitest';
import { InputError, StoreError } from '../../events/errors.ts';
import { openStore } from '../../events/stores/open-store.ts';
import { inChild } from './child.ts';
import { freshLocation, freshStore, openForTest, SHARED_KINDS, STORE_KINDS } from './locations.ts';
import { batches, rows } from './rows.ts';

describe.for(STORE_KINDS)('a %s store', (kind) => {
  test('reads a page of one stream from a position', async (context) => {
    const store = await freshStore(kind, context);
    expect(await store.append(rows('a', 1, 3), false)).toBe(true);
    expect(await store.append(rows('b', 1, 2), true)).toBe(true);
    expect(await store.append(rows('a', 4, 5), true)).toBe(true);
    expect(await store.read('a', 0, Number.MAX_SAFE_INTEGER)).toEqual(rows('a', 1, 5));
    expect(await store.read('a', 2, 2)).toEqual(rows('a', 3, 4));
    expect(await store.read('a', 5, 9)).toEqual([]);
    expect(await store.read('a', 2 ** 32, 9)).toEqual([]);
    expect(await store.read('c', 0, 9)).toEqual([]);
  });

  test('adds nothing unless the stream ends just before the rows', async (context) => {
    const store = await freshStore(kind, context);
    await store.append(rows('a', 1, 2), false);
    for (const late of [rows('a', 1, 2), rows('a', 2, 3), rows('a', 4), rows('b', 2)]) {
      expect(await store.append(late, false)).toBe(false);
    }
    expect(await store.streams('')).toEqual([{ stream: 'a', version: 2 }]);
  });

  test('says true to one of several identical appends', async (context) => {
    const store = await freshStore(kind, context);
    for (const seq of [1, 2]) {
      const answers = await Promise.all(Array.from({ length: 12 }, () => store.append(rows('a', seq), true)));
      expect(answers.filter(Boolean)).toHaveLength(1);
    }
  });

  test('gives back times and text exactly', async (context) => {
    const store = await freshStore(kind, context);
    const times = [0, -0, 0.1 + 0.2, -1.5, 2 ** 53 + 2, 2 ** 63, 1e21, Number.MAX_VALUE, Number.MIN_VALUE];
    const name = `it's "é" \\ {😀,NULL}`;
    const json = String.raw`{"b": 1.0,  "a":"\u0000\ud800\\ é😀'", "a":null}`;
    const written = rows(name, 1, times.length, json).map((row, index) => ({ ...row, at: times[index] }));
    await store.append(written, false);
    expect(await store.read(name, 0, 99)).toEqual(written);
  });

  test('lists streams by a literal prefix, oldest first', async (context) => {
    const store = await freshStore(kind, context);
    const names = ['run/z', 'run0', 'RUN/b', 'run/\u{10ffff}x', 'r_n/a', 'run', 'run/'];
    for (const name of names) await store.append(rows(name, 1), false);
    await store.append(rows('run/z', 2), false);
    await store.insert(batches([...rows('run/y', 1), ...rows('run/a', 1)]));
    const listed = async (prefix) => (await store.streams(prefix)).map(({ stream, version }) => `${stream} ${version}`);
    expect(await listed('run/')).toEqual(['run/z 2', 'run/\u{10ffff}x 1', 'run/ 1', 'run/y 1', 'run/a 1']);
    expect(await listed('r_')).toEqual(['r_n/a 1']);
    expect(await listed('%')).toEqual([]);
  });

  test('inserts only the rows that are new', async (context) => {
    const store = await freshStore(kind, context);
    await store.append(rows('a', 1, 2), false);
    const all = [rows('a', 1, 3), [], [...rows('b', 1, 2), ...rows('a', 3, 4500)], rows('b', 1, 3)];
    expect(await store.insert(batches(...all))).toBe(4501);
    expect(await store.insert(batches(...all))).toBe(0);
    expect(await store.append(rows('a', 4501), false)).toBe(true);
    expect(await store.read('a', 0, 9999)).toEqual(rows('a', 1, 4501));
  });

  test('inserts nothing after a conflict, a gap or a source that throws', async (context) => {
    const store = await freshStore(kind, context);
    await store.append(rows('a', 1), false);
    const good = rows('b', 1, 2500);
    for (const [bad, message] of [
      [rows('a', 1, 1, '[]'), 'a, event 1 differs'],
      [rows('b', 2500, 2500, '[]'), 'b, event 2500 differs'],
      [rows('a', 3), 'a, event 3 leaves a gap'],
    ]) {
      const error = await store.insert(batches(good, bad)).catch((error) => error);
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toContain(message);
    }
    const torn = new RangeError('torn');
    async function* tearing() {
      yield good;
      throw torn;
    }
    await expect(store.insert(tearing())).rejects.toBe(torn);
    expect(await store.streams('')).toEqual([{ stream: 'a', version: 1 }]);
  });

  test('keeps other calls out of an insert that is under way', async (context) => {
    const store = await freshStore(kind, context);
    let seen;
    let others;
    async function* failing() {
      yield rows('a', 1, 2500);
      others = Promise.all([
        store.append(rows('b', 1), true),
        store.insert(batches(rows('c', 1))),
        store.saveCheckpoint('b', checkpoint(1, { k: 'kept' })),
      ]);
      seen = await store.read('a', 0, 9);
      throw new Error('torn');
    }
    await expect(store.insert(failing())).rejects.toThrow('torn');
    expect(seen).toEqual([]);
    expect(await others).toEqual([true, 1, true]);
    expect((await store.streams('')).map(({ stream }) => stream).sort()).toEqual(['b', 'c']);
    expect(await store.loadCheckpoint('b', 'k')).toMatchObject({ text: 'kept' });
  });

  const checkpoint = (seq, texts, rules = 'r') => ({ rules, seq, entries: Object.entries(texts) });

  test('replaces the checkpoint of one stream whole', async (context) => {
    const store = await freshStore(kind, context);
    await store.saveCheckpoint('a', checkpoint(9, { k: 'old', gone: 'old' }, 'other'));
    await store.saveCheckpoint('c', checkpoint(1, { k: 'apart' }));
    await store.saveCheckpoint('a', checkpoint(5, { k: 'new' }));
    expect(await store.loadCheckpoint('a', 'k')).toEqual({ rules: 'r', seq: 5, text: 'new' });
    expect(await store.loadCheckpoint('a', 'gone')).toEqual({ rules: 'r', seq: 5 });
    expect(await store.loadCheckpoint('b', 'k')).toBeUndefined();
    expect(await store.loadCheckpoint('c', 'k')).toMatchObject({ text: 'apart' });
    expect(await store.streams('')).toEqual([]);
  });

  test('adds only to a checkpoint of the same rules, between the base and the new position', async (context) => {
    const store = await freshStore(kind, context);
    expect(await store.saveCheckpoint('a', checkpoint(5, { no: '' }), 0)).toBe(false);
    await store.saveCheckpoint('a', checkpoint(5, { k: 'old', kept: 'kept' }));
    expect(await store.saveCheckpoint('a', checkpoint(9, { no: '' }), 6)).toBe(false);
    expect(await store.saveCheckpoint('a', checkpoint(4, { no: '' }), 3)).toBe(false);
    expect(await store.saveCheckpoint('a', checkpoint(9, { no: '' }, 'other'), 5)).toBe(false);
    expect(await store.saveCheckpoint('a', checkpoint(9, { k: 'new' }), 5)).toBe(true);
    const found = await Promise.all(['k', 'kept', 'no'].map((key) => store.loadCheckpoint('a', key)));
    expect(found).toEqual(['new', 'kept', undefined].map((text) => ({ rules: 'r', seq: 9, text })));
  });

  test('may be closed twice, and then refuses every call', async (context) => {
    const store = await freshStore(kind, context);
    await store.close();
    await store.close();
    for (const call of [
      () => store.append(rows('a', 1), false),
      () => store.read('a', 0, 1),
      () => store.streams(''),
      () => store.insert(batches()),
      () => store.loadCheckpoint('a', 'k'),
      () => store.saveCheckpoint('a', checkpoint(1, {})),
    ]) {
      const error = await call().catch((error) => error);
      expect(error).toBeInstanceOf(StoreError);
      expect(error.message).toContain('is closed');
    }
  });
});

describe.for(SHARED_KINDS)('a shared %s store', (kind) => {
  test('is not made when it should be there already', async (context) => {
    const location = await freshLocation(kind, context);
    for (const _ of ['first', 'again']) {
      const error = await openStore(location, { create: false }).catch((error) => error);
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toContain('There is no store at');
    }
    await openForTest(location);
    await (await openStore(location, { create: false })).close();
  });

  test('may be made by several callers at once', async (context) => {
    const location = await freshLocation(kind, context);
    const stores = await Promise.all(Array.from({ length: 6 }, () => openForTest(location)));
    await stores[0].append(rows('a', 1), false);
    expect(await stores[5].read('a', 0, 9)).toEqual(rows('a', 1));
  });

  test('gives each position to one of four processes that race from its creation, and lets them exit', async (context) => {
    const location = await freshLocation(kind, context);
    const script = `
      const won = [];
      for (let seq = 1; won.length < 100; seq++) if (await store.append([row(seq)], true)) won.push(seq);
      console.log(JSON.stringify(won));`;
    const outputs = await Promise.all([1, 2, 3, 4].map(() => inChild(location, script)));
    const won = outputs.flatMap((output) => JSON.parse(output)).sort((a, b) => a - b);
    expect(won).toEqual(Array.from({ length: 400 }, (_, index) => index + 1));
  });

  test('keeps the appends of a killed process, and none of its unfinished insert', async (context) => {
    const location = await freshLocation(kind, context);
    const script = `
      await store.append([row(1)], false);
      await store.insert((async function* () {
        yield Array.from({ length: 2500 }, (_, index) => row(index + 2));
        process.kill(process.pid, 'SIGKILL');
      })());`;
    await expect(inChild(location, script)).rejects.toThrow();
    const store = await openForTest(location);
    expect(await store.streams('')).toEqual([{ stream: 's', version: 1 }]);
    expect(await store.append(rows('s', 2), false)).toBe(true);
  });
});

test.for(['', 'mysql://ann:hunter2@127.0.0.1/db'])('the location "%s" is refused', async (location) => {
  const error = await openStore(location).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).not.toContain('hunter2');
});
