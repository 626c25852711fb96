import type { NewPayment } from '@countersign/client';

export type Decision = 'approve' | 'reject' | 'block';

/** One payment, as its client and the officers remember it. */
export interface Order {
  request: NewPayment;
  amountMinor: bigint;
  kind: 'plain' | 'hit' | 'referral' | 'unaffordable';
  inFile: boolean;
  /** What officers will say, if they are asked. */
  decision: Decision;
  acknowledged: boolean;
  cancelSent: boolean;
  /** Every final status that an answer has carried. */
  toldEndings: Set<string>;
  /** Who was told that their decision had been taken, once for each time. */
  acknowledgedVotes: string[];
}

/** What the clients wrote down. Nothing in it was read from a database. */
export class ClientRecord {
  readonly orders = new Map<string, Order>();
  /** The payments of each file, by the id under which it was acknowledged. */
  readonly files = new Map<string, Order[]>();
  /** Answers that no fault excuses. */
  readonly surprises: string[] = [];

  told(order: Order, status: string): void {
    order.acknowledged = true;
    if (!['processing', 'in_review'].includes(status)) order.toldEndings.add(status);
  }
}
