import { Database } from '@countersign/database';
import { createTestDatabase, eventually } from '@countersign/testing';
import { expect, test } from '@jest/globals';
import { SeamTables1798761600000 } from '../migration.js';
import { BATCH, forgetReceived } from './forget-received.js';

test('the inbox forgets all that is over thirty days old, batch after batch, and nothing younger', async () => {
  const database = await createTestDatabase();
  const db = await Database.open({
    url: database.url,
    schema: 'side',
    migrations: [SeamTables1798761600000],
  });
  const receive = (count, ago) =>
    db.query(
      'INSERT INTO seam_inbox SELECT gen_random_uuid(), now() - $2::interval FROM generate_series(1, $1)',
      [count, ago],
    );
  const daysKept = async () =>
    (
      await db.query(
        'SELECT extract(day FROM now() - received_at)::int AS days FROM seam_inbox ORDER BY 1 LIMIT 5',
      )
    ).map(({ days }) => days);
  const forgetting = forgetReceived(db);
  try {
    await receive(1, '0');
    await receive(2, '29 days 22 hours');
    await receive(BATCH + 1, '30 days 2 hours');
    forgetting.start();
    await eventually(async () => expect(await daysKept()).toEqual([0, 29, 29]));
  } finally {
    await forgetting.stop();
    await db.close();
    await database.drop();
  }
});
