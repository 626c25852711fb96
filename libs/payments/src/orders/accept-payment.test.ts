import { expect, test } from '@jest/globals';
import { acceptPayment } from './accept-payment.js';

const OUR_IBAN = 'DE89370400440532013000';
const accounts = [
  { id: 'from', name: 'Debtor', debitableBy: ['client'] },
  { id: '12345', name: 'Ours', debitableBy: [] },
  { id: OUR_IBAN, name: 'Ours too', debitableBy: [] },
];
const client = { caller: { subject: 'client', roles: [] } };
const accept = (more, starter = client) =>
  acceptPayment(
    { debtorAccount: 'from', creditorAccount: '12345', amount: { value: '1.00', currency: 'EUR' }, ...more },
    starter,
    accounts,
    'OURBDEFFXXX',
  );

test.each([
  ['12345', undefined, '12345'],
  ['12345', 'OURBDEFF', '12345'],
  ['12345', 'ELSEGB2L', 'internal:clearing:EUR'],
  [OUR_IBAN, 'ELSEGB2L', OUR_IBAN],
  ['GB82WEST12345698765432', undefined, 'internal:clearing:EUR'],
])('a payment to %s at %s is credited to %s', (creditorAccount, creditorAgent, credited) => {
  expect(accept({ creditorAccount, creditorAgent }).creditAccount).toBe(credited);
});

test.each([
  [{ creditorAccount: 'GB82WEST12345698765433' }, client, 'creditorAccount'],
  [{ creditorAccount: '999', creditorAgent: 'OURBDEFF' }, client, 'creditorAccount'],
  [{ creditorAccount: 'from' }, client, 'creditorAccount'],
  [{ debtorAccount: 'nobody' }, client, 'debtorAccount'],
  [{ debtorAccount: OUR_IBAN }, client, 'debtorAccount'],
  [{}, { model: 'loan', accounts: [OUR_IBAN] }, 'debtorAccount'],
])('%j is refused', (more, starter, field) => {
  expect(() => accept(more, starter)).toThrow(`${field}: `);
});

test('an account number that may be ours or another bank’s is refused, where our own BIC is not known', () => {
  const request = { debtorAccount: 'from', creditorAccount: '12345', creditorAgent: 'OURBDEFF' };
  expect(() => acceptPayment(request, client, accounts, undefined)).toThrow('creditorAgent: ');
});
