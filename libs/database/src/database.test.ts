import { isOutage } from '@countersign/runtime';
import { createTestDatabase, eventually } from '@countersign/testing';
import { afterAll, beforeAll, beforeEach, expect, jest, test } from '@jest/globals';
import { EntitySchema } from 'typeorm';
import { Database, SqlMigration, gather, sql } from './index.js';

class First extends SqlMigration {
  name = 'First1700000000000';
  sql = 'CREATE TABLE note (id int PRIMARY KEY CHECK (id > 0))';
}
class Second extends SqlMigration {
  name = 'Second1700000000001';
  sql = 'CREATE TABLE other ()';
}
const Note = new EntitySchema({ name: 'note', columns: { id: { type: 'int', primary: true } } });
const insert = sql('INSERT INTO note VALUES ($1)');

let database, db, other;
const open = (migrations = [First], schema = 'notes') =>
  Database.open({ url: database.url, schema, migrations, entities: [Note] });
const stored = async () => (await db.query('SELECT id FROM note ORDER BY id')).map(({ id }) => id);

beforeAll(async () => {
  database = await createTestDatabase();
  [db, other] = await Promise.all([open(), open()]);
});
beforeEach(() => db.query('TRUNCATE note'));
afterAll(async () => {
  await Promise.all([db.close(), other.close()]);
  await database.drop();
});

test('nodes that start together migrate once', async () => {
  expect(await db.query('SELECT name FROM migrations')).toEqual([{ name: 'First1700000000000' }]);
});

test('a schema that is newer than the release is refused', async () => {
  await (await open([First, Second], 'newer')).close();
  await expect(open([First], 'newer')).rejects.toThrow(/newer than this release.*Second/);
});

test('a sent write that fails rolls all back, with its own error and no callback', async () => {
  const committed = jest.fn();
  const work = db.transaction(async (tx) => {
    await tx.manager.save(Note, { id: 1 });
    tx.afterCommit(committed);
    tx.send(insert, [-1]);
    tx.send(insert, [2]);
  });
  await expect(work).rejects.toMatchObject({ code: '23514' });
  expect(await stored()).toEqual([]);
  expect(committed).not.toHaveBeenCalled();
});

test('a failure that the work swallows is not taken for a commit', async () => {
  const work = db.transaction(async (tx) => {
    await tx.query(insert, [1]);
    await tx.query(insert, [1]).catch(() => undefined);
  });
  await expect(work).rejects.toThrow(/rolled back/);
});

test('a contended transaction runs again and sees the winner', async () => {
  const claim = (node) =>
    node.contendedTransaction(async (tx) => {
      if ((await tx.query('SELECT id FROM note')).length > 0) return 'lost';
      tx.send(insert, [1]);
      return 'won';
    });
  const results = await Promise.all(Array.from({ length: 10 }, (_, n) => claim(n % 2 ? db : other)));
  expect(results.filter((result) => result === 'won')).toHaveLength(1);
});

test('a connection that dies in a transaction is an outage, and the pool recovers', async () => {
  const failure = await db
    .transaction(async (tx) => {
      const [{ pid }] = await tx.query('SELECT pg_backend_pid() AS pid');
      await other.query('SELECT pg_terminate_backend($1, 5000)', [pid]);
      tx.send(insert, [1]);
    })
    .catch((error) => error);
  expect(isOutage(failure)).toBe(true);
  await db.transaction((tx) => tx.query(insert, [2]));
  expect(await stored()).toEqual([2]);
});

test('a wake-up reaches another node, also after its connection was cut', async () => {
  const heard = jest.fn();
  other.wakeups.listen('news', heard);
  const listening =
    "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'SELECT pg_notify%'";
  for (let round = 0; round < 2; round++) {
    await eventually(async () =>
      expect((await db.query(`SELECT pid ${listening}`)).length).toBeGreaterThan(0),
    );
    await eventually(() => expect(heard).toHaveBeenCalled());
    heard.mockClear();
    db.wakeups.ring('news');
    await eventually(() => expect(heard).toHaveBeenCalled());
    heard.mockClear();
    await db.query(`SELECT pg_terminate_backend(pid, 5000) ${listening}`);
  }
});

test('calls share a write, never with the same key, and a bad one fails alone', async () => {
  const batches = [];
  const add = gather(String, async (ids) => {
    batches.push(ids);
    await db.query('INSERT INTO note SELECT unnest($1::int[]) ON CONFLICT DO NOTHING', [ids]);
    return ids.map((id) => id * 10);
  });
  const results = await Promise.allSettled([1, 2, 2, -3, 4].map(add));
  expect(results.map((result) => result.value ?? result.reason.code)).toEqual([10, 20, 20, '23514', 40]);
  expect([batches[0], batches.at(-1)]).toEqual([[1, 2, -3, 4], [2]]);
  expect(await stored()).toEqual([1, 2, 4]);
});

test('lookups that are asked for together share a connection, fail alone, and give it back', async () => {
  const ask = (divisor) =>
    db.lookups.query(sql('SELECT pg_backend_pid() AS pid, 12 / $1::int AS part'), [divisor]);
  // More rounds than the pool has connections.
  for (let round = 0; round < 12; round++) {
    const [first, failed, last] = await Promise.allSettled([3, 0, 4].map(ask));
    expect(failed.reason).toMatchObject({ code: '22012' });
    expect([first.value, last.value]).toEqual([4, 3].map((part) => [{ pid: first.value[0].pid, part }]));
  }
  const many = await Promise.all(Array.from({ length: 100 }, () => ask(1)));
  expect(new Set(many.map(([{ pid }]) => pid)).size).toBeGreaterThan(1);
});

test('lookups all fail if there is no connection to be had', async () => {
  const closed = await open();
  await closed.close();
  const outcomes = await Promise.allSettled([1, 2].map(() => closed.lookups.query('SELECT 1')));
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});
