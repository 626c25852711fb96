import { createTestDatabase, type TestDatabase } from '@countersign/testing';
import pg from 'pg';

/** PostgreSQL itself never crashes in the simulation, so no commit in this database waits for the disk. */
export async function createSimulationDatabase(server?: string): Promise<TestDatabase> {
  const database = await createTestDatabase(server);
  const client = new pg.Client(database.url);
  await client.connect();
  await client
    .query(`ALTER DATABASE ${client.database ?? ''} SET synchronous_commit = off`)
    .finally(() => client.end());
  return database;
}
