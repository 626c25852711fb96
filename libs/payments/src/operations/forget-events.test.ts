import { Database } from '@countersign/database';
import { EventFeed, EventLog } from '@countersign/saga-host';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { paymentSideSchema } from '../migration.js';
import { forgetOldEvents } from './forget-events.js';

let database, db;
beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, ...paymentSideSchema });
});
afterAll(async () => {
  await db.close();
  await database.drop();
});

async function keptOf(agesInDays, { tallied = 99, published = undefined } = {}) {
  await db.query(`TRUNCATE event; UPDATE payment_tally_cursor SET position = ${tallied};
    UPDATE event_publisher SET published = ${published ?? 0};
    INSERT INTO event SELECT n, 'id', 'payment', 'client', 'settled', NULL, now() - make_interval(days => age)
    FROM unnest('{${agesInDays}}'::int[]) WITH ORDINALITY t(age, n)`);
  await forgetOldEvents(db, { days: 90, published: published !== undefined });
  return (await db.query('SELECT position::int FROM event ORDER BY 1')).map(({ position }) => position);
}

function watch(after) {
  const definitions = { named: async (name) => ({ name }) };
  const caller = { subject: 'client', roles: [] };
  return new EventFeed(new EventLog(db), definitions).watch(
    caller,
    { after, saga: '' },
    new AbortController().signal,
  );
}

test.each([
  ['what is young', [92, 91, 89, 1], {}, [3, 4]],
  ['an old one behind a young one, so there is no gap', [92, 89, 91, 1], {}, [2, 3, 4]],
  ['the newest, however old', [93, 92, 91], {}, [3]],
  ['what has not been tallied', [93, 92, 91, 1], { tallied: 1 }, [2, 3, 4]],
  ['what Kafka has not got', [93, 92, 91, 1], { published: 2 }, [3, 4]],
  ['nothing of nothing', [], {}, []],
])('the event log keeps %s', async (_, ages, readers, kept) => {
  expect(await keptOf(ages, readers)).toEqual(kept);
});

test('a reader whose next event is gone is told so, and 0 begins at the oldest that is kept', async () => {
  await keptOf([92, 91, 1, 1]);
  await expect(watch('1').next()).rejects.toThrow(
    'after: is older than the events that are kept, which follow 2',
  );
  for (const after of ['0', '2']) {
    const stream = watch(after);
    expect([(await stream.next()).value.cursor, (await stream.next()).value.event.cursor]).toEqual([
      '2',
      '3',
    ]);
    await stream.return();
  }
});

test('so is one that falls behind while it reads', async () => {
  await keptOf([1, 1, 1]);
  const stream = watch('1');
  await stream.next();
  await keptOf([92, 91, 1]);
  await expect(stream.next()).rejects.toThrow('is older than the events that are kept');
});
