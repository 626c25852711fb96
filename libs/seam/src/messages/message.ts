import { createHash } from 'node:crypto';
import type { seam } from '@countersign/contracts';
import type { Transaction } from '@countersign/database';
import { traced, type TraceContext } from '@countersign/telemetry';

export const SCHEMA_VERSION = 1;

/** The two ends of the seam. */
export type Side = 'saga' | 'engine';

export type SeamBody = NonNullable<seam.Envelope['body']>;

export interface SeamMessage {
  correlationId: string;
  step: string;
  body: SeamBody;
  trace?: TraceContext | undefined;
}

/** One side's effects. It cannot tell which transport carried a message. */
export interface SeamHandler {
  /**
   * Runs in the transaction that records the message, at most once for each message id. The same content may
   * come again under another id, out of order, or at two nodes at once: tell that by the conversation's state.
   * Throw `Unhandleable` to park the message. Anything thrown rolls the transaction back.
   */
  apply(tx: Transaction, message: SeamMessage): Promise<void>;
  /** Lets the messages of a backlog share a transaction. */
  together?: {
    accepts(message: SeamMessage): boolean;
    /** As `apply`, each `inItsTrace`, for messages about different sagas. If it throws, each is applied alone. */
    apply(tx: Transaction, messages: SeamMessage[]): Promise<void>;
  };
  /** Runs after the commit and before the acknowledgement, for duplicates too. If it throws, the message comes again. */
  afterCommit?(message: SeamMessage): Promise<void>;
}

export function spanAttributesOf({ correlationId, step }: SeamMessage): Record<string, string> {
  return { 'countersign.correlation_id': correlationId, 'countersign.step': step };
}

export function inItsTrace(message: SeamMessage, work: () => Promise<void>): Promise<void> {
  const options = { kind: 'consumer', parent: message.trace, attributes: spanAttributesOf(message) } as const;
  return traced(`handle ${message.body.$case}`, options, work);
}

/** No retry can help this message. The text is the cause that an operator reads. */
export class Unhandleable extends Error {}

/** Ties a decision to the exact facts that its people were shown. */
export function digestOfFacts(factsJson: string): string {
  return createHash('sha256').update(factsJson).digest('hex');
}
