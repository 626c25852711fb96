import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { auditor, listOf, officer1, openTestSide, operator, person } from './testing/test-side.js';

const lender = person('lender', 'lending', 'compliance');
let t;
beforeAll(async () => void (t = await openTestSide()));
afterAll(() => t.close());

async function apply(amount, more = {}, by = lender) {
  const businessKey = randomUUID();
  const variables = listOf({
    applicantName: 'Example Bakery',
    account: 'BAKERY-EUR',
    amount,
    annualIncome: '50000',
    ...more,
  });
  const { id } = await t.engine.instances.start(by, {
    by: 'key',
    definition: 'loan',
    businessKey,
    variables,
  });
  return { id, businessKey };
}
const endOf = async (id) => (await t.engine.get(auditor, 'historicInstances', id)).endActivityId;

test('a loan at the threshold is paid out with no person, and S6: its result counts once', async () => {
  const { id } = await apply('5000.00');
  const [{ correlationId, body }] = await t.sent(id);
  expect(correlationId).toMatch(/^[A-Za-z0-9._:-]{1,64}$/);
  expect(body.value).toMatchObject({ saga: 'payment', model: 'loan', approved: true });
  expect(JSON.parse(body.value.inputJson)).toEqual({
    debtorAccount: 'LOAN-FUNDING-EUR',
    creditorAccount: 'BAKERY-EUR',
    creditorName: 'Example Bakery',
    amount: { value: '5000.00', currency: 'EUR' },
    remittance: `Loan ${id}`,
  });
  expect(await endOf(id)).toBeNull();
  await Promise.all([1, 2, 3].map(() => t.endSaga(correlationId, 'settled')));
  expect(await endOf(id)).toBe('disbursed');
  expect((await t.engine.auditTrail(auditor, id)).entries).toHaveLength(2);
});

test('a cent more needs somebody other than whoever applied, and a failed payment needs an operator', async () => {
  const { id, businessKey } = await apply('5000.01');
  expect(await t.sent(id)).toEqual([]);
  await expect(t.vote(businessKey, lender, 'approve')).rejects.toThrow('a different person');
  await expect(t.vote(businessKey, officer1, 'approve', { amount: '9999' })).rejects.toThrow('amount');
  await t.vote(businessKey, officer1, 'approve');

  await t.endSaga((await t.sent(id))[0].correlationId, 'rejected', [], 'AM04');
  const { data } = await t.engine.list(operator, 'openTasks', { candidateUser: 'operator' });
  expect(data).toMatchObject([{ description: expect.stringContaining('ended as rejected with AM04.') }]);
  await t.vote(businessKey, operator, 'acknowledged');
  expect(await endOf(id)).toBe('notDisbursed');
});

test('a loan that is declined or rejected starts no saga', async () => {
  const declined = await apply('1000', { existingDebt: '19000.01' });
  const rejected = await apply('20000');
  await t.vote(rejected.businessKey, officer1, 'reject');
  expect([await endOf(declined.id), await endOf(rejected.id)]).toEqual(['declined', 'rejected']);
  expect([await t.sent(declined.id), await t.sent(rejected.id)]).toEqual([[], []]);
});

test('an application is refused for a float, a variable of its own, or from somebody who does not lend', async () => {
  await expect(apply(12.5)).rejects.toThrow('amount: must be a decimal in a string');
  await expect(apply('12.50', { creditworthy: true })).rejects.toThrow(
    'creditworthy: is not among the fields',
  );
  await expect(apply('12.50', {}, person('client', 'payments'))).rejects.toThrow(
    'not among those who may start',
  );
});
