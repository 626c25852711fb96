import { createHook } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '@countersign/testing';
import { afterEach, describe, expect, test } from '@jest/globals';
import { KafkaCluster } from './kafka-cluster.js';

const {
  COUNTERSIGN_TEST_KAFKA_BROKERS: brokers,
  COUNTERSIGN_TEST_KAFKA_SASL_BROKERS: saslBrokers,
  COUNTERSIGN_TEST_KAFKA_PASSWORD: password,
} = process.env;

const opened = [];
function cluster(settings = {}) {
  opened.push(
    new KafkaCluster({
      KAFKA_BROKERS: [brokers],
      KAFKA_PREFIX: `test-${randomUUID()}`,
      KAFKA_PARTITIONS: 2,
      ...settings,
    }),
  );
  return opened.at(-1);
}
const bySasl = (mechanism, secret) =>
  cluster({
    KAFKA_BROKERS: [saslBrokers],
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: 'countersign',
    KAFKA_SASL_PASSWORD: secret,
  });
const send = (kafka, text) =>
  eventually(() => kafka.send('topic', [{ key: 'key', value: Buffer.from(text) }]));

afterEach(() => Promise.all(opened.splice(0).map((kafka) => kafka.close())));

test('half of the SASL settings are refused', () => {
  expect(() => cluster({ KAFKA_SASL_USERNAME: 'countersign' })).toThrow(/together/);
});

(brokers ? describe : describe.skip)('on a real broker', () => {
  test.each(['plain', 'scram-sha-256', 'scram-sha-512'])(
    'SASL %s carries a record, and a wrong password does not',
    async (mechanism) => {
      const [kafka, received] = [bySasl(mechanism, password), []];
      kafka.consume('topic', async (records) => void received.push(...records.map(String)));
      await send(kafka, 'hello');
      await eventually(() => expect(received).toEqual(['hello']));
      await expect(bySasl(mechanism, 'wrong').send('topic', [])).rejects.toThrow(/authentication failed/i);
    },
  );

  test('an offset is committed only once its record has been handled', async () => {
    const kafka = cluster();
    let [failing, attempts] = [true, 0];
    kafka.consume('topic', async () => {
      attempts++;
      if (failing) throw new Error('The database is down.');
    });
    await send(kafka, 'hello');
    const handled = await kafka.mark('topic');
    await eventually(() => expect(attempts).toBeGreaterThan(2));
    expect(await handled()).toBe(false);
    failing = false;
    await eventually(async () => expect(await handled()).toBe(true));
  });

  test('idle connections set no timers spinning', async () => {
    const kafka = cluster();
    kafka.consume('topic', async () => undefined);
    await send(kafka, 'hello');
    await eventually(() => kafka.checkConsumers());
    let timers = 0;
    const hook = createHook({ init: (_id, type) => void (timers += Number(type === 'Timeout')) }).enable();
    await sleep(1_000);
    hook.disable();
    expect(timers).toBeLessThan(50);
  });
});
