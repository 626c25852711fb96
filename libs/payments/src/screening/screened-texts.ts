import type { screening } from '@countersign/contracts';
import { isIban } from '@countersign/money';
import type { PaymentOrder } from '../orders/payment-order.js';

/** Most references are a number with a prefix, and are not worth searching for a name. */
const TWO_WORDS = /\p{L}{3}\P{L}.*\p{L}{3}/u;

/** Every name and free text of a payment, each party with what the payment says of it. */
export function screenedTexts(order: PaymentOrder): screening.ScreenedText[] {
  const { creditorAccount, creditorAgent, creditorDetails, endToEndId } = order;
  // Lists give some IBANs. Any other account number would only now and then be somebody's passport's.
  const identifiers = [
    ...(creditorDetails?.identifiers ?? []),
    ...(isIban(creditorAccount) ? [creditorAccount] : []),
  ];
  const texts: screening.ScreenedText[] = [
    { field: 'creditorName', text: order.creditorName, party: { ...creditorDetails, identifiers } },
    { field: 'debtorHolder', text: order.debtorHolder },
  ];
  if (order.creditorHolder) texts.push({ field: 'creditorHolder', text: order.creditorHolder });
  if (creditorAgent)
    texts.push({ field: 'creditorAgent', text: creditorAgent, party: { identifiers: [creditorAgent] } });
  for (const field of ['debtor', 'ultimateDebtor', 'ultimateCreditor'] as const) {
    if (!order[field]) continue;
    const { name, ...party } = order[field];
    texts.push({ field, text: name, party });
  }
  for (const field of ['remittance', 'otherText'] as const) {
    if (order[field]) texts.push({ field, text: order[field], freeText: true });
  }
  if (endToEndId && TWO_WORDS.test(endToEndId))
    texts.push({ field: 'endToEndId', text: endToEndId, freeText: true });
  return texts;
}

export function relationshipOf(order: PaymentOrder): screening.Relationship {
  const { debtorAccount, creditorName, creditorAccount, creditorAgent } = order;
  // Only an IBAN is unique across banks.
  const bank = creditorAgent && !isIban(creditorAccount) ? ` at ${creditorAgent}` : '';
  return {
    customer: debtorAccount,
    counterpartyName: creditorName,
    counterpartyAccount: creditorAccount + bank,
  };
}
