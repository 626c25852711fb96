import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { FROZEN, HELD, LISTED, PAID, PAID_LARGE, UNTOUCHED, euros } from '@countersign/harness';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { RIG_START_MS, Rig } from '../rig/rig.js';

const OFFICERS = ['officer-1', 'officer-2'];

let rig, bank;
const pay = (order) => bank.as('client').pay(order);
const cancel = (order) => bank.as('client').cancelPayment(order.correlationId);
const outcome = async (order) => [(await bank.ended(order)).status, await bank.money(order)];
const workflowOf = ({ correlationId }) => rig.temporal.workflow.getHandle(`payment/${correlationId}`);
const steps = async (order) => (await bank.cases(order)).map(({ step }) => step);

beforeAll(async () => {
  rig = await Rig.start();
  ({ bank } = rig);
}, RIG_START_MS);
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(() => rig?.stop());

describe('a sanctions hit', () => {
  test.each([
    ['approve', 'settled', PAID],
    ['reject', 'rejected', UNTOUCHED],
    ['block', 'blocked', FROZEN],
  ])('that two officers %s is %s', async (decision, status, money) => {
    const order = await bank.inReview('hit');
    await bank.decide(order, decision, 'officer-1');
    expect([(await bank.payment(order)).status, await bank.money(order)]).toEqual(['in_review', HELD]);
    await expect(bank.decide(order, decision, 'officer-1')).rejects.toMatchObject({ status: 403 });
    await bank.decide(order, decision, 'officer-2');
    expect(await outcome(order)).toEqual([status, money]);
    await eventually(async () =>
      expect(await bank.cases(order)).toMatchObject([{ saga: { status }, effect: { state: 'counted' } }]),
    );
  });

  test('looks the same to its caller as a referral, before and after a rejection', async () => {
    const orders = [await bank.inReview('hit'), await bank.inReview('referral')];
    const seen = () =>
      Promise.all(
        orders.map(async (order) => {
          const payment = await bank.as('client').getPayment(order.correlationId);
          return [Object.keys(payment), payment.status, payment.reason, payment.reasonText];
        }),
      );
    const [hit, referral] = await seen();
    expect(hit).toEqual(referral);
    await Promise.all([
      bank.decide(orders[0], 'reject', ...OFFICERS),
      bank.decide(orders[1], 'reject', 'officer-1'),
    ]);
    await Promise.all(orders.map((order) => bank.ended(order)));
    const [rejectedHit, rejectedReferral] = await seen();
    expect(rejectedHit).toEqual(rejectedReferral);
  });

  test('on which the officers disagree is settled by a supervisor', async () => {
    const order = await bank.inReview('hit');
    await bank.decide(order, 'approve', 'officer-1');
    await bank.decide(order, 'reject', 'officer-2');
    await bank.decide(order, 'block', 'supervisor');
    expect(await outcome(order)).toEqual(['blocked', FROZEN]);
  });

  test.each([
    ['remittance', async () => ({ remittance: `For ${LISTED}, invoice 7` })],
    ['creditorHolder', async () => ({ creditorAccount: await bank.account(undefined, { name: LISTED }) })],
    ['debtorHolder', async () => ({ debtorAccount: await bank.account('100', { name: LISTED }) })],
  ])('is found in the %s', async (field, more) => {
    const order = await bank.inReview('plain', await more());
    expect(await bank.cases(order)).toMatchObject([{ facts: { matches: [{ field, entryName: LISTED }] } }]);
  });

  test.each([
    ['approve', 'cancelled', UNTOUCHED],
    ['block', 'blocked', FROZEN],
  ])('only notes a cancel: after %s it is %s', async (decision, status, money) => {
    const order = await bank.inReview('hit');
    expect([await cancel(order), await bank.money(order)]).toMatchObject([
      { status: 'in_review', cancelRequested: true },
      HELD,
    ]);
    await bank.decide(order, decision, ...OFFICERS);
    expect(await outcome(order)).toEqual([status, money]);
  });

  test("is not freed by the payment's deadline, and is not booked after it", async () => {
    const order = await bank.inReview('hit', { deadlineMs: 4_000 });
    await new Promise((resolve) => setTimeout(resolve, 4_000));
    expect(await bank.money(order)).toEqual(HELD);
    await bank.decide(order, 'approve', ...OFFICERS);
    expect([await bank.ended(order), await bank.money(order)]).toMatchObject([{ reason: 'AB03' }, UNTOUCHED]);
  });

  test('is reviewed before a referral, and a party listed meanwhile is a new hit', async () => {
    const order = await bank.inReview('both', { remittance: 'Newly Listed Shipping' });
    await bank.decide(order, 'approve', ...OFFICERS);
    await bank.openTask(order);
    await bank.loadWatchlist('Newly Listed Shipping');
    await bank.decide(order, 'approve', 'officer-1', ...OFFICERS);
    expect(await outcome(order)).toEqual(['settled', PAID_LARGE]);
    expect(await steps(order)).toEqual(['sanctions-hit:1', 'risk-referral', 'sanctions-hit:3']);
    expect((await bank.cases(order))[2].facts.matches).toMatchObject([{ field: 'remittance' }]);
  });
});

describe('a referral', () => {
  test('is withdrawn by a cancel', async () => {
    const order = await bank.inReview('referral');
    await cancel(order);
    expect(await outcome(order)).toEqual(['cancelled', UNTOUCHED]);
  });

  test('is withdrawn and rejected at its deadline', async () => {
    const order = await bank.order('referral', { deadlineMs: 4_000 });
    await pay(order);
    expect([await bank.ended(order), await bank.money(order)]).toMatchObject([{ reason: 'AB03' }, UNTOUCHED]);
    await eventually(async () =>
      expect(await bank.cases(order)).toMatchObject([
        { withdrawal: { reason: expect.stringMatching(/deadline/) } },
      ]),
    );
  });

  test("that is rejected gives back the day's limit", async () => {
    const debtorAccount = await bank.account('3000000');
    const first = await bank.inReview('plain', { debtorAccount, amount: euros('1000000') });
    expect(await bank.ended(await pay(await bank.order('plain', { debtorAccount })))).toMatchObject({
      reason: 'AM14',
    });
    await bank.decide(first, 'reject', 'officer-1');
    await bank.ended(first);
    await bank.inReview('plain', { debtorAccount, amount: euros('1000000') });
  });
});

describe('in Temporal', () => {
  test('an operator finds a payment by its CorrelationID, and reads each step', async () => {
    const order = await bank.order();
    await pay(order);
    await eventually(async () => {
      const query = `CorrelationId = "${order.correlationId}" AND SagaStatus = "settled" AND Currency = "EUR"`;
      expect(await Array.fromAsync(rig.temporal.workflow.list({ query }))).toMatchObject([
        { type: 'payment', status: { name: 'COMPLETED' } },
      ]);
    });
    expect((await workflowOf(order).result()).steps).toEqual([
      'Reserve the funds: done',
      'Assess the risk: passed',
      'Screen, round 1: clear',
      'Post the journal entry: done',
      'Book the funds to the creditor: done',
      'Record the ending: settled',
    ]);
  });

  test('and reads why another was unwound', async () => {
    const order = await bank.inReview('referral');
    await bank.decide(order, 'reject', 'officer-1');
    expect((await workflowOf(order).result()).steps.join('\n')).toMatch(
      /risk: referred[^]*risk-referral: reject\nBegin to unwind: rejected MS03[^]*Undo: release the funds: done/,
    );
  });

  async function reset(order) {
    const { runId, workflowId } = await workflowOf(order).describe();
    const { events } = await workflowOf(order).fetchHistory();
    await rig.temporal.workflowService.resetWorkflowExecution({
      namespace: 'default',
      workflowExecution: { workflowId, runId },
      workflowTaskFinishEventId: events.find((event) => event.workflowTaskCompletedEventAttributes).eventId,
      requestId: randomUUID(),
    });
  }

  test.each([
    ['terminating', (order) => workflowOf(order).terminate(), 'settled', PAID],
    ['resetting', reset, 'settled', PAID],
    ['signalling', (order) => workflowOf(order).signal('wake', { outcome: 'approve' }), 'settled', PAID],
    ['cancelling', (order) => workflowOf(order).cancel(), 'cancelled', UNTOUCHED],
  ])(
    'F5: %s the workflow of a hit frees nothing, and the review goes on',
    async (_what, meddle, status, money) => {
      const order = await bank.inReview('hit');
      await meddle(order);
      await eventually(async () => {
        const { status, raw } = await workflowOf(order).describe();
        expect([status.name, raw.pendingWorkflowTask ?? null]).toEqual(['RUNNING', null]);
      });
      expect([await bank.money(order), await steps(order)]).toEqual([HELD, ['sanctions-hit:1']]);
      await bank.decide(order, 'approve', ...OFFICERS);
      expect(await outcome(order)).toEqual([status, money]);
    },
  );

  test.each([
    ['settled', '100.00', PAID],
    ['rejected', '50000.01', UNTOUCHED],
  ])('F5: resetting a %s payment changes nothing', async (status, value, money) => {
    const order = await bank.order('plain', { amount: euros(value) });
    await pay(order);
    await workflowOf(order).result();
    await reset(order);
    expect(await workflowOf(order).result()).toMatchObject({ status });
    expect(await bank.money(order)).toEqual(money);
  });

  test('every history so far replays on the built workflows', async () => {
    Runtime.install({ logger: new DefaultLogger('ERROR') });
    const options = { workflowBundle: { codePath: join(packageRoot(), 'dist', 'workflows.js') } };
    const histories = rig.temporal.workflow.list({ query: 'WorkflowType = "payment"' }).intoHistories();
    const results = await Array.fromAsync(Worker.runReplayHistories(options, histories));
    expect(results.length).toBeGreaterThan(0);
    expect(results.filter(({ error }) => error)).toEqual([]);
  });

  test('F6: a payment whose history is deleted still gets its first result', async () => {
    const order = await bank.order();
    await pay(order);
    await workflowOf(order).result();
    const workflowExecution = { workflowId: `payment/${order.correlationId}` };
    await rig.temporal.workflowService.deleteWorkflowExecution({ namespace: 'default', workflowExecution });
    await eventually(() => expect(workflowOf(order).describe()).rejects.toThrow(/not found/));
    await rig.restart();
    expect(await pay(order)).toMatchObject({ status: 'settled', replayed: true });
    await expect(pay({ ...order, amount: euros('100.01') })).rejects.toMatchObject({ status: 409 });
    expect(await bank.money(order)).toEqual(PAID);
  }, 120_000);
});

test('the API, the worker and the domains can each run apart', async () => {
  const domains = await (await rig.addNode('domains')).start();
  const names = ['POSITION_KEEPING', 'RISK', 'SCREENING', 'GENERAL_LEDGER'];
  await rig.restart({
    RUN: 'api',
    ...Object.fromEntries(names.map((name) => [`${name}_ADDRESS`, domains.grpcAddress])),
  });
  await (await rig.addNode('payments', { RUN: 'worker' })).start();
  const order = await bank.inReview('referral');
  await bank.decide(order, 'approve', 'officer-1');
  expect(await outcome(order)).toEqual(['settled', PAID_LARGE]);
});
