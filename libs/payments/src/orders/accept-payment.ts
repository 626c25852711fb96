import type { positionKeeping } from '@countersign/contracts';
import { internalAccount, isIban } from '@countersign/money';
import { Refusal } from '@countersign/runtime';
import type { Starter } from '@countersign/saga-host';
import type { PaymentOrder } from './payment-order.js';
import type { PaymentRequest } from './payment-request.js';

type Account = positionKeeping.FinancialPositionLog;

/** Decides whose money it is and where it goes. `accounts` are those of the two that are in our books. */
export function acceptPayment(
  request: PaymentRequest,
  starter: Starter,
  accounts: Account[],
  ourBic: string | undefined,
): PaymentOrder {
  const { deadlineMs, ...sent } = request;
  const debtor = accounts.find(({ id }) => id === request.debtorAccount);
  const allowed =
    'caller' in starter
      ? debtor?.debitableBy.includes(starter.caller.subject)
      : starter.accounts.includes(request.debtorAccount);
  // One answer for both, so that a caller cannot find out which accounts exist.
  if (!debtor || !allowed) {
    throw Refusal.ofField('forbidden', 'debtorAccount', 'does not exist, or you may not pay from it');
  }

  const creditor = ourCreditor(request, accounts, ourBic);
  if (creditor?.id === debtor.id)
    throw Refusal.ofField('invalid', 'creditorAccount', 'must differ from debtorAccount');
  return {
    ...sent,
    creditAccount: creditor?.id ?? internalAccount('clearing', request.amount.currency),
    payer: 'caller' in starter ? starter.caller.subject : '',
    debtorHolder: debtor.name,
    creditorHolder: creditor?.name,
  };
}

/** Undefined for a creditor at another bank. */
function ourCreditor(
  { creditorAccount, creditorAgent }: PaymentRequest,
  accounts: Account[],
  ourBic: string | undefined,
): Account | undefined {
  const ours = accounts.find(({ id }) => id === creditorAccount);
  if (isIban(creditorAccount)) return ours;
  // Only an IBAN is unique across banks: another bank's "12345" is not ours.
  if (ours && creditorAgent !== undefined && ourBic === undefined) {
    const message =
      'may be this bank, which has an account with that number. Leave it out, or have COUNTERSIGN_BANK_BIC set';
    throw Refusal.ofField('invalid', 'creditorAgent', message);
  }
  const atOurBank =
    creditorAgent === undefined || creditorAgent.slice(0, 8).toUpperCase() === ourBic?.slice(0, 8);
  if (!atOurBank) return undefined;
  if (ours) return ours;
  throw Refusal.ofField(
    'invalid',
    'creditorAccount',
    'is not an account of ours or a valid IBAN; for an account at another bank, name that bank in creditorAgent',
  );
}
