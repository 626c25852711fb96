import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { startStack } from '@countersign/local-stack';
import { KafkaCluster } from '@countersign/seam';
import { createTestCertificate, eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { RIG_START_MS } from '../rig/rig.js';
import { KAFKA_BROKERS } from '../rig/transports.js';

const opened = [];
let folder, gateway, address, stack, broker, client;

function cluster(authority, own) {
  const kafka = new KafkaCluster({
    KAFKA_BROKERS: [address],
    KAFKA_PREFIX: 'tls',
    KAFKA_PARTITIONS: 1,
    KAFKA_TLS_CA_FILE: authority.cert,
    KAFKA_TLS_CERT_FILE: own?.cert,
    KAFKA_TLS_KEY_FILE: own?.key,
  });
  opened.push(kafka);
  return kafka;
}
const greet = (kafka) => kafka.send('topic', [{ key: 'key', value: Buffer.from('hello') }]);

(KAFKA_BROKERS ? describe : describe.skip)('a broker behind a gateway that wants mutual TLS', () => {
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'countersign-kafka-tls-'));
    [broker, client] = ['broker', 'client'].map((name) => createTestCertificate(folder, name));
    const [key, cert, ca] = [broker.key, broker.cert, client.cert].map((file) => readFileSync(file));
    gateway = createServer({ key, cert, ca, requestCert: true }, (socket) => {
      const [host, port] = stack.urls.kafka.split(':');
      pipeline(socket, connect(port, host), socket, () => undefined);
    });
    await once(gateway.listen(0, '127.0.0.1'), 'listening');
    address = `localhost:${gateway.address().port}`;
    stack = await startStack({ parts: ['kafka'], kafkaReachedAt: address });
  }, RIG_START_MS);

  afterAll(async () => {
    await Promise.all(opened.map((kafka) => kafka.close()));
    await stack?.stop();
    gateway?.close();
    rmSync(folder, { recursive: true });
  });

  test('carries a record for a client that trusts it and shows its certificate', async () => {
    const [kafka, received] = [cluster(broker, client), []];
    kafka.consume('topic', async (records) => void received.push(...records.map(String)));
    await eventually(() => greet(kafka));
    await eventually(() => expect(received).toEqual(['hello']));
  });

  test('is refused by a client that trusts another authority', async () => {
    await expect(greet(cluster(client, client))).rejects.toThrow(/self-signed certificate/);
  });

  test('is not spoken to in the clear by a client that was given only its key', async () => {
    await expect(greet(cluster({}, { key: client.key }))).rejects.toThrow(/self-signed certificate/);
  });

  test('refuses a client with no certificate', async () => {
    await expect(greet(cluster(broker))).rejects.toThrow(/certificate required/);
  });
});
