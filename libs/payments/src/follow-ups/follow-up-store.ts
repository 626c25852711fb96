import { sql, type Queryable } from '@countersign/database';
import { RUN_COLUMNS, type Run } from '@countersign/saga-host';
import type { PaymentOrder } from '../orders/payment-order.js';
import { PAYMENT } from '../orders/payment-saga.js';
import { RELEASE, RETURN, type FollowUp } from './follow-up.js';

export interface PaymentAndFollowUps {
  payment: Run<PaymentOrder>;
  /** Every attempt, oldest first. */
  followUps: Run<FollowUp>[];
}

const findPayment = sql<Run<PaymentOrder>>(
  `SELECT ${RUN_COLUMNS} FROM run WHERE correlation_id = $1 AND saga = '${PAYMENT}'`,
);
const findFollowUps = sql<Run<FollowUp>>(`
  SELECT ${RUN_COLUMNS} FROM run WHERE input ->> 'payment' = ANY ($1) AND saga IN ('${RETURN}', '${RELEASE}')
  ORDER BY created_at, correlation_id`);

/** Every attempt to return or release these payments, oldest first. */
export async function followUpsOf(db: Queryable, payments: Run[]): Promise<Run<FollowUp>[]> {
  const moved = payments.filter(({ status }) => status === 'settled' || status === 'blocked');
  return moved.length > 0 ? db.query(findFollowUps, [moved.map(({ correlationId }) => correlationId)]) : [];
}

export async function paymentAndFollowUps(
  db: Queryable,
  correlationId: string,
): Promise<PaymentAndFollowUps | undefined> {
  const [[payment], followUps] = await Promise.all([
    db.query(findPayment, [correlationId]),
    db.query(findFollowUps, [[correlationId]]),
  ]);
  return payment && { payment, followUps };
}
