import { randomUUID } from 'node:crypto';

/** Unset if Kafka could not be had, which `npm test` then says loudly. */
export const KAFKA_BROKERS = process.env.COUNTERSIGN_TEST_KAFKA_BROKERS;

export const TRANSPORTS = KAFKA_BROKERS ? ['grpc', 'kafka'] : ['grpc'];

/** Settings for a rig. With Kafka it gets topics of its own, which the services have to create. */
export function transportSettings(transport: string, brokers = KAFKA_BROKERS ?? ''): Record<string, string> {
  if (transport === 'grpc') return { SEAM_TRANSPORT: 'grpc', KAFKA_BROKERS: '' };
  return { SEAM_TRANSPORT: 'kafka', KAFKA_BROKERS: brokers, KAFKA_PREFIX: `test-${randomUUID()}` };
}
