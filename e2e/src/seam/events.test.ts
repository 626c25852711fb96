import { sagas } from '@countersign/contracts';
import { euros, newId } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { KafkaCluster } from '@countersign/seam';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { RIG_START_MS, Rig } from '../rig/rig.js';
import { KAFKA_BROKERS, TRANSPORTS, transportSettings } from '../rig/transports.js';

let rig, bank;
const stops = [];

/** Collects a stream in the background. */
function collect(stream) {
  const seen = [];
  void (async () => {
    for await (const item of stream) seen.push(item);
  })().catch(() => undefined);
  return seen;
}

function bySse(user, options) {
  const stop = new AbortController();
  stops.push(() => stop.abort());
  return collect(bank.as(user).watchEvents({ ...options, signal: stop.signal }));
}

function byGrpc(user, after) {
  const tokens = { token: () => rig.stack.token(user) };
  const client = connect(sagas.SagaServiceDefinition, {
    address: rig.payments.grpcAddress,
    tokens,
    deadlineMs: 10_000,
  });
  stops.push(() => client.close());
  return client.watchEvents({ after, saga: '' });
}

const statusesOf = (events, { correlationId }) =>
  events.filter((event) => event.correlationId === correlationId).map(({ status }) => status);
const cursorsFrom = (first, count) => Array.from({ length: count }, (_, index) => String(first + index));
const logged = () =>
  eventually(async () => {
    expect(
      await rig.stores.query(
        'SELECT FROM saga.event_outbox UNION ALL SELECT FROM saga.run WHERE ended_at IS NULL',
      ),
    ).toEqual([]);
    return (await rig.stores.query('SELECT FROM saga.event')).length;
  });

beforeAll(async () => {
  rig = await Rig.start(() => transportSettings(TRANSPORTS.at(-1)));
  ({ bank } = rig);
}, RIG_START_MS);
afterAll(async () => {
  for (const stop of stops) await stop();
  await rig?.stop();
});

test("a caller hears each change of its own payments, and nobody else's", async () => {
  const [own, other] = [bySse('client', { after: '0' }), bySse('client-2', { after: '0' })];
  const [reviewed, refused] = [
    await bank.inReview('referral'),
    await bank.order('plain', { amount: euros('60000') }),
  ];
  await bank.decide(reviewed, 'approve', 'officer-1');
  await bank.as('client').pay(refused);
  await eventually(() => {
    expect(statusesOf(own, reviewed)).toEqual(['processing', 'in_review', 'processing', 'settled']);
    expect(own).toContainEqual(
      expect.objectContaining({ correlationId: refused.correlationId, status: 'rejected', reason: 'AM04' }),
    );
  });
  expect([own.length, other]).toEqual([6, []]);
});

test('a stream resumes with no gap or repeat, over a kill, with two nodes writing', async () => {
  const second = await (await rig.addNode('payments')).start();
  const order = await bank.order();
  const events = bySse('auditor', { after: '0' });
  const payAt = async ({ url }) => {
    const headers = {
      authorization: `Bearer ${await rig.stack.token('client')}`,
      'content-type': 'application/json',
    };
    await fetch(`${url}/v1/payments`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ ...order, correlationId: newId() }),
    });
  };
  await Promise.all(Array.from({ length: 30 }, (_, n) => payAt(n % 2 ? second : rig.payments)));
  await rig.payments.stop('SIGKILL');
  await Promise.all(Array.from({ length: 5 }, () => payAt(second)));
  await rig.payments.start('live');
  const count = await logged();
  await eventually(() => expect(events.map(({ cursor }) => cursor)).toEqual(cursorsFrom(1, count)));
  expect(await second.stop()).toBe(0);
});

test('an event that commits late is not skipped', async () => {
  const events = bySse('auditor', { after: String(await logged()) });
  const late = await rig.stores.begin(
    "INSERT INTO saga.event_outbox (correlation_id, saga, initiator, status) VALUES ('late', 'payment', 'client', 'settled')",
  );
  await bank.account('1');
  await eventually(() => expect(events).toHaveLength(2));
  await late.commit();
  await eventually(() => expect(events[2]).toMatchObject({ correlationId: 'late' }));
});

test('the gRPC stream resumes from a cursor, and refuses one that it never gave', async () => {
  const count = await logged();
  const messages = collect(byGrpc('auditor', '3'));
  await bank.account('1');
  await eventually(() =>
    expect(messages.flatMap(({ event }) => event?.cursor ?? [])).toEqual(cursorsFrom(4, count - 1)),
  );
  await expect(byGrpc('auditor', '999999').next()).rejects.toThrow(/after: is past the newest event/);
});

(KAFKA_BROKERS ? test : test.skip)('the Kafka topic has every event', async () => {
  const count = await logged();
  const kafka = new KafkaCluster({
    KAFKA_BROKERS: [KAFKA_BROKERS],
    KAFKA_PREFIX: rig.payments.env.COUNTERSIGN_KAFKA_PREFIX,
    KAFKA_PARTITIONS: 1,
  });
  stops.push(() => kafka.close());
  const cursors = new Set();
  kafka.consume('events', async (records) =>
    records.forEach((record) => cursors.add(sagas.StatusEvent.decode(record).cursor)),
  );
  await eventually(() => expect(cursors).toEqual(new Set(cursorsFrom(1, count))));
});

test('open streams do not keep the service from stopping', async () => {
  expect(await rig.payments.stop()).toBe(0);
});
