import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { testServer } from './test-server.js';

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** A new, empty database on the tests' PostgreSQL. */
export async function createTestDatabase(server = testServer('POSTGRES_URL')): Promise<TestDatabase> {
  const name = `test_${randomBytes(8).toString('hex')}`;
  await administer(server, `CREATE DATABASE ${name}`);
  const url = new URL(server);
  url.pathname = name;
  return { url: url.href, drop: () => administer(server, `DROP DATABASE ${name} WITH (FORCE)`) };
}

async function administer(server: string, statement: string): Promise<void> {
  const client = new pg.Client(server);
  await client.connect();
  try {
    await client.query(statement);
  } finally {
    await client.end();
  }
}
