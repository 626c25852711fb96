import { testServer } from '@countersign/testing';
import { describe, expect, test } from '@jest/globals';
import kafkajs from 'kafkajs';
import { KAFKA_USER } from './kafka.js';

const withBroker = process.env.COUNTERSIGN_TEST_KAFKA_SASL_BROKERS ? describe : describe.skip;

async function brokersSeenWith(mechanism, password) {
  const admin = new kafkajs.Kafka({
    brokers: [testServer('KAFKA_SASL_BROKERS')],
    sasl: { mechanism, username: KAFKA_USER, password },
    retry: { retries: 0 },
    logLevel: kafkajs.logLevel.NOTHING,
  }).admin();
  try {
    await admin.connect();
    return (await admin.describeCluster()).brokers.map(({ host, port }) => `${host}:${port}`);
  } finally {
    await admin.disconnect();
  }
}

withBroker.each(['plain', 'scram-sha-256', 'scram-sha-512'])(
  "the broker's SASL listener, with %s",
  (mechanism) => {
    test('takes the password', async () => {
      expect(await brokersSeenWith(mechanism, testServer('KAFKA_PASSWORD'))).toEqual([
        testServer('KAFKA_SASL_BROKERS'),
      ]);
    });

    test('refuses another', async () => {
      await expect(brokersSeenWith(mechanism, 'wrong')).rejects.toThrow(/authentication failed/i);
    });
  },
);
