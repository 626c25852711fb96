import { Database } from '@countersign/database';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { risk, riskSchema } from './index.js';

let database, dbs, one, two;
let now = Date.UTC(2027, 0, 4, 12);
let sequence = 0;
beforeAll(async () => {
  database = await createTestDatabase();
  const open = () => Database.open({ url: database.url, ...riskSchema });
  dbs = [await open(), await open()];
  [one, two] = dbs.map((db) => risk(db, () => new Date(now)));
});
afterEach(async () => expect((await one.evaluateLimitUsage({})).discrepancies).toEqual([]));
afterAll(async () => {
  await Promise.all(dbs.map((db) => db.close()));
  await database.drop();
});

const inForce = async () => (await one.retrieveRuleSets({ upTo: 0, limit: 1 })).ruleSets[0];
const replace = (version, rules, node = one) =>
  node.updateRuleSet({ version, rules, comment: '', setBy: 'tester' });
const setRules = async (...rules) => (await replace((await inForce()).version, rules)).ruleSet;
const rule = (kind, action, terms) => ({ id: kind, kind, action, ...terms });
const payment = (debtorAccount, value, { currency = 'EUR', ...more } = {}) => ({
  correlationId: `p${sequence++}`,
  debtorAccount,
  creditorAccount: 'payee',
  amount: { value: String(value), currency },
  ...more,
});
async function assess(payments, node = two, timeZone) {
  const { verdicts } = await node.evaluateFraudEvaluationAssessment({ payments, timeZone });
  return verdicts.map(({ refusal, referred }) => refusal?.reasonCode ?? (referred ? 'refer' : 'pass'));
}
const ids = (...payments) => ({ correlationIds: payments.map(({ correlationId }) => correlationId) });
const recordOf = async (sent) =>
  (
    await one.retrieveFraudEvaluationAssessment({
      selection: { ...ids(sent), after: '', upTo: '', limit: 1 },
    })
  ).assessments[0];

test('a change binds another process at once, and a verdict keeps its rule and version', async () => {
  const { version } = await setRules(
    rule('large-payment', 'refer', { amount: '50' }),
    rule('payment-limit', 'refuse', { amount: '100' }),
  );
  const sent = [payment('a', '49.99'), payment('a', '50'), payment('a', '100'), payment('a', '100.01')];
  expect(await assess(sent)).toEqual(['pass', 'refer', 'refer', 'AM02']);
  await setRules();
  expect(await assess([...sent, payment('a', '100.01')])).toEqual(['pass', 'refer', 'refer', 'AM02', 'pass']);
  expect(await recordOf(sent[3])).toMatchObject({
    rule: 'payment-limit',
    rulesVersion: version,
    explanation: 'A payment of over 100.00 EUR is refused.',
  });
});

test('of two changes to one version, one wins, and may be repeated', async () => {
  const { version } = await inForce();
  const changes = ['1', '2'].map((amount) => [rule('daily-limit', 'refuse', { amount })]);
  const outcomes = await Promise.allSettled([
    replace(version, changes[0], one),
    replace(version, changes[1], two),
  ]);
  const winner = outcomes.findIndex(({ status }) => status === 'fulfilled');
  expect(outcomes[1 - winner].reason.message).toMatch(/is in force/);
  expect((await replace(version, changes[winner])).ruleSet.version).toBe(version + 1);
});

test.each([
  [[rule('daily-limit', 'refuse', { amount: '1,000' })], /rules.0.amount/],
  [[rule('velocity', 'refuse', { count: 1 })], /rules.0.seconds/],
  [[rule('new-payee', 'refer'), rule('new-payee', 'pass')], /rules.1.id/],
])('%j is refused', (rules, cause) => expect(setRules(...rules)).rejects.toThrow(cause));

test('of the rules with one id, the narrowest applies', async () => {
  await setRules(
    rule('payment-limit', 'refuse', { amount: '10' }),
    rule('payment-limit', 'refuse', { amount: '1500', currency: 'JPY' }),
    rule('payment-limit', 'pass', { amount: '0', account: 'treasury' }),
  );
  const yen = (account, value) => payment(account, value, { currency: 'JPY' });
  expect(await assess([payment('b', 11), yen('b', 1500), yen('b', 1501), yen('treasury', 1501)])).toEqual([
    'AM02',
    'pass',
    'AM02',
    'pass',
  ]);
});

test("the daily limit begins anew at the bank's midnight, and a repeat after it keeps its answer", async () => {
  await setRules(rule('daily-limit', 'refuse', { amount: '10' }));
  const inBerlin = (...payments) => assess(payments, two, 'Europe/Berlin');
  const first = payment('c', 10);
  now = Date.UTC(2027, 0, 4, 22, 59);
  expect(await inBerlin(first, payment('c', 1))).toEqual(['pass', 'AM14']);
  now += 60_000;
  expect(await inBerlin(first, payment('c', 10))).toEqual(['pass', 'pass']);
  await one.controlFraudEvaluationAssessment(ids(first));
  expect(await inBerlin(payment('c', 1))).toEqual(['AM14']);
});

test('velocity is exact between two processes, and its window slides', async () => {
  await setRules(rule('velocity', 'refuse', { count: 7, seconds: 60 }));
  const verdicts = await Promise.all(
    Array.from({ length: 40 }, (_, n) => assess([payment('d', 1)], n % 2 ? one : two)),
  );
  expect(verdicts.flat().filter((verdict) => verdict === 'pass')).toHaveLength(7);
  now += 59_999;
  expect(await assess([payment('d', 1), payment('another', 1)])).toEqual(['AM14', 'pass']);
  now += 1;
  expect(await assess([payment('d', 1)])).toEqual(['pass']);
});

test('a payee is new until a payment to it is approved, and again if that is unwound', async () => {
  await setRules(rule('new-payee', 'refer'));
  const first = payment('e', 1);
  expect(await assess([first, payment('e', 1)])).toEqual(['refer', 'refer']);
  await one.updateFraudEvaluationAssessment(ids(first));
  const second = payment('e', 1);
  const others = [
    payment('f', 1),
    payment('e', 1, { creditorAccount: 'other' }),
    payment('e', 1, { creditorAgent: 'BANKDEFF' }),
  ];
  expect(await assess([second, ...others])).toEqual(['pass', 'refer', 'refer', 'refer']);
  await one.controlFraudEvaluationAssessment(ids(first, second));
  expect(await assess([payment('e', 1)])).toEqual(['refer']);
});

test('a small first payment does not open the way for a large one within the waiting time', async () => {
  await setRules(rule('new-payee', 'refer', { amount: '100', seconds: 3_600 }));
  expect(await assess([payment('g', 1), payment('g', 100)])).toEqual(['pass', 'refer']);
  now += 3_600_000;
  expect(await assess([payment('g', 100)])).toEqual(['pass']);
});

test('a list is judged as its payments would be one by one', async () => {
  await setRules(
    rule('daily-limit', 'refuse', { amount: '200' }),
    rule('velocity', 'refer', { count: 4, seconds: 60 }),
    rule('new-payee', 'refer', { amount: '30' }),
  );
  const orders = fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.constantFrom('x', 'y', 'z')), {
    maxLength: 10,
    size: 'max',
  });
  const property = fc.asyncProperty(orders, async (values) => {
    const from = (account) =>
      values.map(([value, creditorAccount]) => payment(account, value, { creditorAccount }));
    const singly = [];
    for (const each of from(`singly${sequence++}`)) singly.push(...(await assess([each])));
    expect(await assess(from(`listed${sequence++}`))).toEqual(singly);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});
