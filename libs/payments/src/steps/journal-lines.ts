import { generalLedger } from '@countersign/contracts';
import { internalAccount } from '@countersign/money';
import type { Destination } from '@countersign/payment-sagas';
import type { Movement } from '../orders/payment-order.js';

export function creditedAccount({ creditAccount, amount }: Movement, to: Destination): string {
  return to === 'creditor' ? creditAccount : internalAccount('blocked-funds', amount.currency);
}

export function journalLines(movement: Movement, to: Destination): generalLedger.Line[] {
  const { debtorAccount, amount } = movement;
  return [
    { accountId: debtorAccount, direction: generalLedger.Direction.DEBIT, amount },
    { accountId: creditedAccount(movement, to), direction: generalLedger.Direction.CREDIT, amount },
  ];
}
