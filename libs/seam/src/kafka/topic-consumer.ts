import { setTimeout } from 'node:timers/promises';
import { BackgroundLoop, log } from '@countersign/runtime';
import type { Consumer, EachBatchPayload, Kafka } from 'kafkajs';

const RECORDS_PER_COMMIT = 100;
/** How long the partitions of a killed process wait for another. */
const SESSION_TIMEOUT_MS = 10_000;
const HEARTBEAT_MS = 1_000;

/** Keeps one consumer of a topic running: after any crash, a new one takes its place. */
export class TopicConsumer {
  isUp = false;
  private consumer: Consumer | undefined;
  private readonly keeper: BackgroundLoop;

  constructor(
    private readonly kafka: Kafka,
    private readonly topic: string,
    private readonly prepare: () => Promise<void>,
    private readonly receive: (records: Uint8Array[]) => Promise<void>,
  ) {
    this.keeper = new BackgroundLoop({
      name: `the consumer of ${topic}`,
      pollMs: 60_000,
      work: () => this.keepRunning(),
    }).start();
  }

  async stop(): Promise<void> {
    await this.keeper.stop();
    this.isUp = false;
    await this.consumer?.disconnect();
  }

  private async keepRunning(): Promise<undefined> {
    if (this.isUp) return;
    await this.consumer?.disconnect();
    await this.prepare();

    const consumer = this.kafka.consumer({
      groupId: this.topic,
      allowAutoTopicCreation: false,
      sessionTimeout: SESSION_TIMEOUT_MS,
      rebalanceTimeout: SESSION_TIMEOUT_MS,
      heartbeatInterval: HEARTBEAT_MS,
      // The broker answers as soon as it has a record; this only paces an idle consumer.
      maxWaitTimeInMs: 2_000,
      // kafkajs restarts after some errors only, so it restarts after none, and the keeper after all.
      retry: { retries: 3, initialRetryTime: 100, restartOnFailure: () => Promise.resolve(false) },
    });
    this.consumer = consumer;
    let crash: Error | undefined;
    consumer.on(consumer.events.CRASH, ({ payload }) => {
      crash = payload.error;
      if (this.consumer !== consumer || !this.isUp) return;
      log.warn({ err: crash }, `the consumer of ${this.topic} crashed`);
      this.isUp = false;
      this.keeper.wake();
    });

    await consumer.connect();
    await consumer.subscribe({ topics: [this.topic], fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      partitionsConsumedConcurrently: 3,
      eachBatch: (payload) => this.handle(consumer, payload),
    });
    if (crash) throw crash;
    this.isUp = true;
  }

  private async handle(consumer: Consumer, payload: EachBatchPayload): Promise<void> {
    const { topic, partition, messages } = payload.batch;
    let failures = 0;
    for (let done = 0; done < messages.length && payload.isRunning() && !payload.isStale();) {
      const chunk = messages.slice(done, done + RECORDS_PER_COMMIT);
      try {
        await this.receive(chunk.map(({ value }) => value ?? new Uint8Array()));
      } catch (err) {
        // An outage behind us: hold the partition and try the same records again.
        if (failures % 20 === 0) log.warn({ err }, `records of ${topic} must wait`);
        await setTimeout(Math.min(100 * 2 ** failures++, 2_000));
        await payload.heartbeat();
        continue;
      }
      const { offset } = chunk.at(-1) as (typeof chunk)[number];
      payload.resolveOffset(offset);
      await consumer.commitOffsets([{ topic, partition, offset: (BigInt(offset) + 1n).toString() }]);
      await payload.heartbeat();
      done += chunk.length;
    }
  }
}
