import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { isOutage } from '@countersign/runtime';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { Database } from './index.js';

let database, proxy, links, db;

beforeAll(async () => (database = await createTestDatabase()));
afterAll(() => database.drop());

beforeEach(async () => {
  const url = new URL(database.url);
  const target = { host: url.hostname, port: Number(url.port) };
  links = [];
  proxy = createServer({ allowHalfOpen: true }, (client) => {
    const server = connect(target);
    for (const socket of [client, server]) socket.on('error', () => undefined);
    client.pipe(server).pipe(client);
    links.push({ client, server });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${proxy.address().port}`;
  db = await Database.open({ url: url.href, schema: 'silent', migrations: [], silenceMs: 150 });
  await db.ping();
});
afterEach(async () => {
  await db.close();
  proxy.close();
  for (const { client, server } of links) for (const socket of [client, server]) socket.destroy();
});

/** The connections that are open stay so, and pass on nothing more from these ends. */
function swallow(...ends) {
  for (const link of links) for (const end of ends) link[end].unpipe().resume();
}

const failureOf = (work) => work.then(() => 'It was answered.', isOutage);

test.each([
  ['its statement', ['client']],
  ['its answer', ['server']],
])('a connection that loses %s fails as an outage, and is replaced', async (_what, ends) => {
  swallow(...ends);
  expect(await failureOf(db.transaction((tx) => tx.query('SELECT 1')))).toBe(true);
  expect(await db.query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
});

test('so does one whose server vanishes in the middle of a long statement', async () => {
  const sleeping = failureOf(db.query('SELECT pg_sleep(600)'));
  swallow('server');
  proxy.close();
  expect(await sleeping).toBe(true);
});

test('closing does not wait for a goodbye that never comes', async () => {
  swallow('client', 'server');
  const closing = db;
  db = { close() {} };
  await expect(closing.close()).resolves.toBeUndefined();
});

test('a long statement, a wait for a lock and a pause in a transaction are not cut short', async () => {
  const before = links.length;
  let waiting;
  await db.transaction(async (tx) => {
    await tx.query('SELECT pg_advisory_xact_lock(1)');
    waiting = db.query('SELECT pg_advisory_xact_lock(1)');
    await tx.query('SELECT pg_sleep(0.7)');
    await new Promise((resolve) => setTimeout(resolve, 500));
  });
  expect(await waiting).toHaveLength(1);
  // The second connection, and at least one question to the server.
  expect(links.length).toBeGreaterThan(before + 1);
});
