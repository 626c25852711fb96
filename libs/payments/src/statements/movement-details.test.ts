import { expect, test } from '@jest/globals';
import { movementDetails } from './movement-details.js';

const payment = { debtorAccount: 'A', debtorHolder: 'Payer', creditorAccount: 'B', creditorName: 'Payee' };
const again = (debtorAccount, more) => ({
  ...payment,
  debtorAccount,
  paymentsDebtorAccount: 'A',
  note: 'For staff',
  ...more,
});
const blocked = 'internal:blocked-funds:EUR';

test.each([
  ['payment', payment, { kind: 'payment' }],
  ['return', again('B', { returnReason: 'AC04' }), { kind: 'return', returnReason: 'AC04' }],
  ['release', again(blocked, { to: 'creditor', authority: 'A licence' }), { kind: 'payment' }],
  ['release', again(blocked, { to: 'debtor', authority: 'A licence' }), { kind: 'return' }],
])("a %s shows the payment's parties, and nothing of the bank's own", async (saga, input, expected) => {
  const details = await movementDetails({ query: async () => [{ id: 'x', saga, input }] }, ['x']);
  const parties = { debtor: { name: 'Payer', account: 'A' }, creditor: { name: 'Payee', account: 'B' } };
  expect(details.get('x')).toEqual({ ...expected, ...parties });
});
