import { sql, type Queryable } from '@countersign/database';
import type { StatementEntry } from '@countersign/iso20022';
import { DEPOSIT } from '../accounts/deposit-saga.js';
import { RELEASE, RETURN, type FollowUp } from '../follow-ups/follow-up.js';
import type { PaymentOrder } from '../orders/payment-order.js';
import { PAYMENT } from '../orders/payment-saga.js';

export type MovementDetails = Omit<
  StatementEntry,
  'id' | 'correlationId' | 'isReversal' | 'bookedAt' | 'amount' | 'balance'
>;

type Order = PaymentOrder & Partial<FollowUp>;

const find = sql<{ id: string; saga: string; input: Order }>(
  'SELECT correlation_id AS id, saga, input FROM run WHERE correlation_id = ANY ($1)',
);

/** Who paid whom and why, which the ledger does not know. */
export async function movementDetails(
  db: Queryable,
  correlationIds: string[],
): Promise<Map<string, MovementDetails>> {
  const runs = await db.query(find, [correlationIds]);
  return new Map(runs.map(({ id, saga, input }) => [id, detailsOf(saga, input)]));
}

function detailsOf(saga: string, order: Order): MovementDetails {
  if (saga !== PAYMENT && saga !== RETURN && saga !== RELEASE)
    return { kind: saga === DEPOSIT ? 'deposit' : 'other' };
  const { ultimateDebtor, ultimateCreditor } = order;
  return {
    // To its customers, a release is the payment arriving or coming back. That it was blocked is not the creditor's to know.
    kind: saga === RETURN || order.to === 'debtor' ? 'return' : 'payment',
    debtor: { name: order.debtorHolder, account: order.paymentsDebtorAccount ?? order.debtorAccount },
    creditor: { name: order.creditorName, account: order.creditorAccount, agent: order.creditorAgent },
    ultimateDebtor: ultimateDebtor && { name: ultimateDebtor.name },
    ultimateCreditor: ultimateCreditor && { name: ultimateCreditor.name },
    endToEndId: order.endToEndId,
    remittance: order.remittance,
    returnReason: order.returnReason,
  };
}
