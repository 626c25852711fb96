import { seam } from '@countersign/contracts';
import { correlationId, plainText } from '@countersign/runtime';
import { traceContextOf } from '@countersign/telemetry';
import { v7 as orderedUuid } from 'uuid';
import { z } from 'zod';
import type { Keyring } from './keyring.js';
import { SCHEMA_VERSION, Unhandleable, type SeamBody, type SeamMessage, type Side } from './message.js';

/** Well inside what a Kafka broker takes by default. */
const MAX_ENVELOPE_BYTES = 512 * 1024;

const RECIPIENT: Record<SeamBody['$case'], Side> = {
  processRequested: 'engine',
  processWithdrawn: 'engine',
  processDecided: 'saga',
  sagaRequested: 'saga',
  sagaEnded: 'engine',
};

const header = z.object({ messageId: z.guid(), correlationId, step: plainText(200).or(z.literal('')) });

export function encodeEnvelope({ trace, ...message }: SeamMessage): Buffer {
  const envelope = {
    ...message,
    messageId: orderedUuid(),
    schemaVersion: SCHEMA_VERSION,
    traceparent: trace?.traceparent ?? '',
    tracestate: trace?.tracestate ?? '',
  };
  const bytes = Buffer.from(seam.Envelope.encode(envelope).finish());
  if (bytes.length > MAX_ENVELOPE_BYTES) {
    throw new RangeError(
      `A seam message may have ${MAX_ENVELOPE_BYTES} bytes, but this has ${bytes.length}.`,
    );
  }
  return bytes;
}

/** The message in a record from the other side. Throws `Unhandleable` if there is none that `side` can trust. */
export function openRecord(
  record: Uint8Array,
  keys: Keyring,
  side: Side,
): SeamMessage & { messageId: string } {
  const signed = decode(seam.SignedEnvelope, record);
  keys.verify(signed);
  const { schemaVersion, body, traceparent, tracestate, ...rest } = decode(seam.Envelope, signed.envelope);
  if (schemaVersion !== SCHEMA_VERSION) {
    throw new Unhandleable(`Its schema version is ${schemaVersion}; this release reads ${SCHEMA_VERSION}.`);
  }
  if (!body) throw new Unhandleable('Its kind is unknown to this release.');
  if (RECIPIENT[body.$case] !== side)
    throw new Unhandleable(`A ${body.$case} is not for the ${side}'s side.`);
  const parsed = header.safeParse(rest);
  if (!parsed.success) throw new Unhandleable(`Its envelope is not valid: ${z.prettifyError(parsed.error)}`);
  return { ...parsed.data, body, trace: traceContextOf(traceparent, tracestate) };
}

/** What a record claims to hold, for an operator to read. Nothing in it has been verified. */
export function peekAtRecord(record: Uint8Array): seam.Envelope | undefined {
  try {
    return seam.Envelope.decode(seam.SignedEnvelope.decode(record).envelope);
  } catch {
    return undefined;
  }
}

function decode<Message>(type: { decode(bytes: Uint8Array): Message }, bytes: Uint8Array): Message {
  try {
    return type.decode(bytes);
  } catch (error) {
    throw new Unhandleable(`The message cannot be decoded: ${(error as Error).message}.`);
  }
}
