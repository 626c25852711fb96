import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { commaList, log } from '@countersign/runtime';
import type { Admin, Kafka, KafkaConfig, Producer, SASLOptions } from 'kafkajs';
import { z } from 'zod';
import type { SeamRecord } from '../sending/transport.js';
import { stopIdleSpin } from './stop-idle-spin.js';
import { TopicConsumer } from './topic-consumer.js';

export const kafkaSettings = {
  KAFKA_BROKERS: commaList.optional(),
  /** Begins the name of each topic and consumer group, so that installations can share a cluster. */
  KAFKA_PREFIX: z
    .string()
    .regex(/^[\w.-]{1,100}$/)
    .default('countersign'),
  /** For topics that have to be created. They get the broker's default number of replicas. */
  KAFKA_PARTITIONS: z.coerce.number().int().min(1).default(6),
  KAFKA_TLS: z.stringbool().optional(),
  KAFKA_TLS_CA_FILE: z.string().optional(),
  KAFKA_TLS_CERT_FILE: z.string().optional(),
  KAFKA_TLS_KEY_FILE: z.string().optional(),
  KAFKA_SASL_MECHANISM: z.enum(['plain', 'scram-sha-256', 'scram-sha-512']).optional(),
  KAFKA_SASL_USERNAME: z.string().optional(),
  KAFKA_SASL_PASSWORD: z.string().optional(),
};

export type KafkaSettings = z.output<z.ZodObject<typeof kafkaSettings>>;

const ALL_REPLICAS = -1;

/** Loaded when first needed, so that a service with no broker starts sooner. */
const kafkajs = () => createRequire(import.meta.url)('kafkajs') as typeof import('kafkajs');

/** All that Countersign asks of Kafka. Topics are named without the prefix; nothing connects until it is used. */
export class KafkaCluster {
  private readonly kafka: Kafka;
  private readonly producer: Producer;
  private readonly admin: Admin;
  private readonly consumers: TopicConsumer[] = [];
  /** Topics that the producer is ready for. A failure empties it, since the broker may have come back empty. */
  private readonly prepared = new Set<string>();

  constructor(private readonly settings: KafkaSettings) {
    stopIdleSpin();
    this.kafka = new (kafkajs().Kafka)(clientConfig(settings));
    this.admin = this.kafka.admin();
    this.producer = this.kafka.producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs().Partitioners.DefaultPartitioner,
    });
  }

  /** Resolves once all in-sync replicas have the records. */
  async send(name: string, records: SeamRecord[]): Promise<void> {
    const topic = this.fullName(name);
    try {
      if (!this.prepared.has(topic)) {
        await this.createIfMissing(topic);
        await this.producer.connect();
        this.prepared.add(topic);
      }
      const messages = records.map(({ key, value }) => ({ key, value: Buffer.from(value) }));
      await this.producer.send({ topic, messages, acks: ALL_REPLICAS, timeout: 10_000 });
    } catch (error) {
      this.prepared.clear();
      throw error;
    }
  }

  /** Offsets are committed only after `receive` resolves. The consumer group is named after the topic. */
  consume(name: string, receive: (records: Uint8Array[]) => Promise<void>): void {
    const topic = this.fullName(name);
    this.consumers.push(new TopicConsumer(this.kafka, topic, () => this.createIfMissing(topic), receive));
  }

  /** Throws while any consumer is down. */
  checkConsumers(): void {
    if (this.consumers.some(({ isUp }) => !isUp)) throw new Error('A Kafka consumer is down.');
  }

  /** Returns a test of whether the topic's consumer group has committed all that the topic holds now. */
  async mark(name: string): Promise<() => Promise<boolean>> {
    const topic = this.fullName(name);
    await this.admin.connect();
    const ends = await this.admin.fetchTopicOffsets(topic);
    return async () => {
      const [committed] = await this.admin.fetchOffsets({ groupId: topic, topics: [topic] });
      const offsets = new Map(
        committed?.partitions.map(({ partition, offset }) => [partition, BigInt(offset)]),
      );
      return ends.every(
        ({ partition, high }) => high === '0' || (offsets.get(partition) ?? -1n) >= BigInt(high),
      );
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.consumers.map((consumer) => consumer.stop()));
    await Promise.all([this.producer.disconnect(), this.admin.disconnect()]);
  }

  private fullName(name: string): string {
    return `${this.settings.KAFKA_PREFIX}.${name}`;
  }

  /** Looks first, so that an account with no right to create topics works once they exist. */
  private async createIfMissing(topic: string): Promise<void> {
    await this.admin.connect();
    if ((await this.admin.listTopics()).includes(topic)) return;
    const topics = [{ topic, numPartitions: this.settings.KAFKA_PARTITIONS }];
    // kafkajs's wait for leaders fails on a KRaft broker that has yet to learn of the topic; callers retry.
    await this.admin.createTopics({ topics, waitForLeaders: false });
  }
}

function clientConfig(settings: KafkaSettings): KafkaConfig {
  const [ca, cert, key] = [
    settings.KAFKA_TLS_CA_FILE,
    settings.KAFKA_TLS_CERT_FILE,
    settings.KAFKA_TLS_KEY_FILE,
  ].map((file) => (file === undefined ? undefined : readFileSync(file)));
  const {
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: username,
    KAFKA_SASL_PASSWORD: password,
  } = settings;
  const given = [mechanism, username, password].filter((setting) => setting !== undefined);
  if (given.length !== 0 && given.length !== 3) {
    throw new Error('SASL needs COUNTERSIGN_KAFKA_SASL_MECHANISM, _USERNAME and _PASSWORD together.');
  }
  return {
    clientId: 'countersign',
    brokers: settings.KAFKA_BROKERS ?? [],
    ssl: (settings.KAFKA_TLS ?? Boolean(ca ?? cert ?? key)) && { ca, cert, key },
    sasl: mechanism && ({ mechanism, username, password } as SASLOptions),
    connectionTimeout: 5_000,
    requestTimeout: 15_000,
    // Our own loops retry without end, so the client's may give up soon.
    retry: { retries: 3, initialRetryTime: 100, maxRetryTime: 1_000 },
    logLevel: kafkajs().logLevel.WARN,
    logCreator:
      () =>
      ({ namespace, log: { message } }) =>
        log.debug({ namespace }, message),
  };
}
