import { Database } from '@countersign/database';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { generalLedgerSchema } from './index.js';

let database, db;
beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, ...generalLedgerSchema });
  await db.query("INSERT INTO entry VALUES ('old', false, 'x', now()), ('new', false, 'y', now())");
  await db.query(
    "INSERT INTO line VALUES ('old', false, 1, 'a', 'EUR', -5, now()), ('old', false, 2, 'b', 'EUR', 5, now())",
  );
});
afterAll(async () => {
  await db.close();
  await database.drop();
});

test.each([
  [
    "INSERT INTO line VALUES ('new', false, 1, 'a', 'EUR', -5, now()), ('new', false, 2, 'b', 'EUR', 4, now())",
    /must equal/,
  ],
  [
    "INSERT INTO line VALUES ('new', false, 1, 'a', 'EUR', -5, now()), ('new', false, 2, 'b', 'USD', 5, now())",
    /must equal/,
  ],
  [
    "INSERT INTO line VALUES ('old', false, 3, 'b', 'EUR', -5, now()), ('old', false, 4, 'c', 'EUR', 5, now())",
    /append-only/,
  ],
  ['UPDATE line SET amount = amount * 2', /append-only/],
  ['DELETE FROM line', /append-only/],
  ["DELETE FROM entry WHERE correlation_id = 'new'", /append-only/],
  ['TRUNCATE entry, line', /append-only/],
])('the database itself refuses %s', async (statement, why) => {
  await expect(db.query(statement)).rejects.toThrow(why);
});
