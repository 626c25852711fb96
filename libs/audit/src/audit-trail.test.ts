import { AsyncLocalStorage } from 'node:async_hooks';
import { generateKeyPairSync } from 'node:crypto';
import { Database } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { AuditKeys, AuditTables1798761500000, AuditTrail, chainOf, entryQuery } from './index.js';

const [oldKey, newKey] = [1, 2].map(() => generateKeyPairSync('ed25519').privateKey);
let database, db, trail;
const node = (...keys) => new AuditTrail({ db, keys: new AuditKeys(keys) });
const act = (subject, on = trail) => on.recordApart(subject, 'operator', { type: 'done' });
const force = (statement) =>
  db.transaction((tx) => {
    tx.send('SET LOCAL session_replication_role = replica');
    return tx.query(statement);
  });

beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, schema: 'audit', migrations: [AuditTables1798761500000] });
});
beforeEach(async () => {
  await force('DELETE FROM audit_entries; DELETE FROM audit_checkpoints');
  trail = node(oldKey);
});
afterAll(async () => {
  await db.close();
  await database.drop();
});

test('a slow writer holds up no other subject, and the checkpoint waits for its earlier entry', async () => {
  const [written, finish] = [Promise.withResolvers(), Promise.withResolvers()];
  const slow = db.transaction(async (tx) => {
    await trail.record(tx, 'slow', 'operator', { type: 'done' });
    await tx.query('SELECT 1');
    written.resolve();
    await finish.promise;
  });
  await written.promise;
  await act('quick');
  const sealed = trail.seal();
  for (let more = 0; more < 10; more++) await act('quick');
  finish.resolve();
  await Promise.all([slow, sealed]);
  expect((await trail.evidence(chainOf('slow'))).proof.statement).toContain(`${chainOf('slow')} 1 `);
  expect(await trail.verify()).toMatchObject({ whole: true, checked: { entries: 12 } });
});

test('two nodes write and seal together', async () => {
  const nodes = [trail, node(oldKey)];
  await Promise.all(
    Array.from({ length: 8 }, async (_, worker) => {
      for (let turn = 0; turn < 10; turn++) {
        await act(`accounts/${turn % 3}`, nodes[worker % 2]);
        if (turn % 3 === 0) await nodes[worker % 2].seal();
      }
    }),
  );
  expect(await trail.verify()).toMatchObject({
    breaks: [],
    unsealed: 0,
    checked: { entries: 80, chains: 3 },
  });
});

describe('seals that overlap on one node', () => {
  const stops = new AsyncLocalStorage();
  /** Begins a seal, which waits after each of its queries for `step` or `finish`. */
  async function slowSeal() {
    let stop = Promise.withResolvers();
    let free = false;
    const sealed = stops.run(
      () => free || new Promise((goOn) => stop.resolve(goOn)),
      () => trail.seal(),
    );
    const step = async () => {
      const goOn = await Promise.race([stop.promise, sealed]);
      stop = Promise.withResolvers();
      goOn?.();
      await Promise.race([stop.promise, sealed]);
    };
    await stop.promise;
    return { step, finish: () => ((free = true), step()) };
  }

  beforeEach(async () => {
    const slow = Object.create(db);
    slow.query = async (...args) => {
      const rows = await db.query(...args);
      await stops.getStore()?.();
      return rows;
    };
    trail = new AuditTrail({ db: slow, keys: new AuditKeys([oldKey]) });
    await act('first');
    await trail.seal();
    await act('second');
  });

  test('do not take each other for tampering', async () => {
    const early = await slowSeal();
    await trail.seal();
    const late = await slowSeal();
    await late.step();
    await early.step();
    await early.step();
    await late.finish();
    await early.finish();
    expect(await trail.verify()).toMatchObject({ breaks: [], unsealed: 0 });
  });

  test.each([0, 1, 2, 3, 4, 5])('do not forget a checkpoint that is removed after step %i', async (steps) => {
    const early = await slowSeal();
    for (let step = 0; step < steps; step++) await early.step();
    await act('cut');
    await trail.seal();
    await force(`DELETE FROM audit_entries WHERE subject = 'cut';
      DELETE FROM audit_checkpoints WHERE number = (SELECT max(number) FROM audit_checkpoints)`);
    await early.finish();
    await trail.seal();
    expect((await node(oldKey).verify()).breaks).toContainEqual(
      expect.objectContaining({ kind: 'checkpoint' }),
    );
  });
});

test('a trail that was cut back shows to a witness, and for good once its node signs again', async () => {
  for (const subject of ['kept', 'cut']) {
    await act(subject);
    await trail.seal();
  }
  const { witness } = (await trail.verify()).checkpoint;
  await force(
    "DELETE FROM audit_entries WHERE subject = 'cut'; DELETE FROM audit_checkpoints WHERE number = 2",
  );
  expect((await node(oldKey).verify([witness])).breaks).toMatchObject([
    { detail: expect.stringMatching('cut back') },
  ]);
  await trail.seal();
  expect((await node(oldKey).verify()).breaks).toMatchObject([{ detail: 'Checkpoint 2 is missing.' }]);
});

test('a key can be replaced, so long as the old one is kept', async () => {
  for (const each of [trail, node(newKey, oldKey)]) {
    await act('a', each);
    await each.seal();
  }
  expect((await node(newKey, oldKey).verify()).whole).toBe(true);
  expect((await node(newKey).verify()).breaks).toMatchObject([{ kind: 'checkpoint' }, { kind: 'forged' }]);
});

test('an act elsewhere is recorded before it begins, and then how it ended', async () => {
  const types = async () => (await trail.chain(chainOf('a'))).entries.map(({ events }) => events[0].type);
  expect(await trail.around('a', 'operator', { type: 'requested' }, types)).toEqual(['requested']);
  const refuse = () => Promise.reject(new Refusal('conflict', 'No.'));
  await expect(trail.around('a', 'operator', { type: 'requested' }, refuse)).rejects.toThrow('No.');
  expect(await types()).toEqual(['requested', 'done', 'requested', 'refused']);
});

test('pages run from the newest entry back, and awkward text keeps its hash', async () => {
  for (const n of [1, 2, 3])
    await trail.recordApart('a\0', `ü${n % 2}`, { type: 'said', text: `\0\ud800"${n}` });
  const page = (query) => trail.page(entryQuery.parse(query));
  const first = await page({ limit: 2 });
  expect(first.items).toMatchObject([{ seq: 3 }, { seq: 2 }]);
  expect(await page({ before: first.next })).toMatchObject({ items: [{ seq: 1 }], next: null });
  expect((await page({ actor: 'ü0' })).items).toMatchObject([{ seq: 2 }]);
  expect((await trail.verify()).whole).toBe(true);
});
