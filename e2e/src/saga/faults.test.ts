import { FROZEN, HELD, PAID, PAID_LARGE, UNTOUCHED } from '@countersign/harness';
import { Refusal } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { serveFaultyDomains } from '../rig/faulty-domains.js';
import { historyText } from '../rig/history-text.js';
import { RIG_START_MS, Rig } from '../rig/rig.js';

const STEPS = {
  reserve: 'initiateReservation',
  assess: 'evaluateFraudEvaluationAssessment',
  screen: 'evaluateRegulatoryComplianceAssessment',
  post: 'captureFinancialBookingLog',
  book: 'captureBooking',
};
const OUTAGE = { status: 'rejected', reason: 'FF10', retryable: true };

const down = () => Promise.reject(new Refusal('unavailable', 'The domain is down.'));
const replyLost = (call) => call().then(down);

/** Counts the calls that it passes to `fault`. */
function counted(fault) {
  const counting = (call) => ((counting.calls += 1), fault(call));
  counting.calls = 0;
  return counting;
}

let rig, bank, faulty;
const pay = (order) => bank.as('client').pay(order);
const workflowOf = ({ correlationId }) => rig.temporal.workflow.getHandle(`payment/${correlationId}`);
const stuck = async ({ correlationId }) =>
  (await bank.as('operator').operations.stuck()).items.find((saga) => saga.correlationId === correlationId);
const tried = (fault, times) => eventually(() => expect(fault.calls).toBeGreaterThanOrEqual(times));

beforeAll(async () => {
  rig = await Rig.start(async (starting) => {
    faulty = await serveFaultyDomains(starting);
    return { ...faulty.settings, STUCK_AFTER_MS: '2500' };
  });
  ({ bank } = rig);
}, RIG_START_MS);
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(async () => {
  await faulty?.close();
  await rig?.stop();
});

describe('a step that fails', () => {
  test('at any step, after five attempts, leaves every balance and limit as before', async () => {
    await Promise.all(
      Object.values(STEPS).map(async (method) => {
        const [order, fault] = [await bank.order(), counted(down)];
        faulty.inject(method, order.correlationId, fault);
        await pay(order);
        expect([method, await bank.ended(order), fault.calls, await bank.money(order)]).toMatchObject([
          method,
          OUTAGE,
          5,
          UNTOUCHED,
        ]);
        expect(await workflowOf(order).result()).toMatchObject(OUTAGE);
      }),
    );
  });

  test('F1: a step that commits, though every reply is lost, is undone', async () => {
    await Promise.all(
      [STEPS.reserve, STEPS.assess, STEPS.screen, STEPS.post].map(async (method) => {
        const order = await bank.order();
        faulty.inject(method, order.correlationId, replyLost);
        await pay(order);
        expect([method, await bank.ended(order), await bank.money(order)]).toMatchObject([
          method,
          OUTAGE,
          UNTOUCHED,
        ]);
      }),
    );
  });

  test('a booking whose every reply is lost has happened, and is reported so', async () => {
    const order = await bank.order();
    faulty.inject(STEPS.book, order.correlationId, replyLost);
    await pay(order);
    expect([(await bank.ended(order)).status, await bank.money(order)]).toEqual(['settled', PAID]);
  });

  test('F2: a reserve that stalls past its timeout and resumes after the release is refused', async () => {
    const order = await bank.order();
    const stalled = Promise.withResolvers();
    let late;
    faulty.inject(STEPS.reserve, order.correlationId, (call) =>
      late ? down() : (late = stalled.promise.then(call)),
    );
    await pay(order);
    expect(await bank.ended(order)).toMatchObject(OUTAGE);
    stalled.resolve();
    expect((await late).outcomes).toMatchObject([{ refusal: { detail: 'This step has been undone.' } }]);
    expect(await bank.money(order)).toEqual(UNTOUCHED);
  });

  test('only once goes on as an ordinary activity, and no earlier step runs again', async () => {
    const order = await bank.order();
    const reserve = counted((call) => call());
    faulty.inject(STEPS.reserve, order.correlationId, reserve);
    const heal = faulty.inject(STEPS.post, order.correlationId, () => (heal(), down()));
    await pay(order);
    expect(await workflowOf(order).result()).toMatchObject({ status: 'settled' });
    const { events } = await workflowOf(order).fetchHistory();
    const scheduled = events.flatMap(
      (event) => event.activityTaskScheduledEventAttributes?.activityType.name ?? [],
    );
    expect([scheduled, reserve.calls]).toEqual([['postJournalEntry'], 1]);
  });

  test('with a hit that the saga never heard of is reviewed before any funds are freed', async () => {
    const order = await bank.order('hit');
    faulty.inject(STEPS.screen, order.correlationId, replyLost);
    await pay(order);
    await bank.openTask(order);
    expect(await bank.money(order)).toEqual(HELD);
    await bank.decide(order, 'block', 'officer-1', 'officer-2');
    expect([(await bank.ended(order)).status, await bank.money(order)]).toEqual(['blocked', FROZEN]);
  });

  test('after people have approved is waited out', async () => {
    const [order, fault] = [await bank.inReview('referral'), counted(down)];
    const heal = faulty.inject(STEPS.post, order.correlationId, fault);
    await bank.decide(order, 'approve', 'officer-1');
    await tried(fault, 6);
    heal();
    expect([(await bank.ended(order)).status, await bank.money(order)]).toEqual(['settled', PAID_LARGE]);
  });

  test('stops at the deadline instead of using up its attempts', async () => {
    const [order, fault] = [await bank.order('plain', { deadlineMs: 500 }), counted(down)];
    faulty.inject(STEPS.book, order.correlationId, fault);
    await pay(order);
    expect([await bank.ended(order), await bank.money(order)]).toMatchObject([
      { status: 'rejected', reason: 'AB03' },
      UNTOUCHED,
    ]);
    expect(fault.calls).toBeLessThan(5);
  });

  test('F10: leaves no name, account or remittance in any history or log', async () => {
    const marker = 'Zyxwvut Markername';
    const debtorAccount = await bank.account('500', { id: 'MARKER-ACCOUNT', name: marker });
    const order = await bank.order('plain', { debtorAccount, creditorName: marker, remittance: marker });
    faulty.inject(STEPS.post, order.correlationId, down);
    await pay(order);
    await workflowOf(order).result();

    const everything = [rig.payments.log, rig.tasks.log, await historyText(workflowOf(order))].join('\n');
    expect(everything).toMatch(/reserveFunds[^]*postJournalEntry failed/);
    expect(everything).not.toMatch(/Zyxwvut|MARKER-ACCOUNT/);
  });
});

test('an undo that stays stuck raises a repair task, again if need be, which closes once it has gone through', async () => {
  const order = await bank.order('plain', { amount: { value: '50000.01', currency: 'EUR' } });
  const heal = faulty.inject('controlReservation', order.correlationId, down);
  await pay(order);
  expect(await bank.openTask(order)).toMatchObject({
    processDefinitionKey: 'saga-repair',
    candidateGroups: ['operators'],
  });
  await eventually(async () =>
    expect(await stuck(order)).toMatchObject({
      undoing: true,
      step: 'releaseFunds',
      cause: expect.stringMatching(/^releaseFunds failed with/),
    }),
  );
  await bank.decide(order, 'acknowledged', 'operator');
  await bank.openTask(order);
  expect(await bank.payment(order)).toMatchObject({ status: 'processing' });
  heal();
  expect(await bank.ended(order)).toMatchObject({ status: 'rejected', reason: 'AM04' });
  await eventually(async () => expect(await bank.openTasks(order)).toEqual([]));
});

test("an undo that was refused says so, and an operator's retry need not wait for its next attempt", async () => {
  const order = await bank.order('plain', { amount: { value: '50000.01', currency: 'EUR' } });
  const refusing = async (call) => {
    const { outcomes } = await call();
    return {
      outcomes: outcomes.map((outcome) => ({
        ...outcome,
        refusal: { cause: 0, reasonCode: 'AC06', detail: '' },
      })),
    };
  };
  const heal = faulty.inject('controlReservation', order.correlationId, refusing);
  await pay(order);
  await eventually(async () =>
    expect((await stuck(order)).cause).toBe('Undo: release the funds: refused, AC06'),
  );
  heal();
  await expect(bank.as('auditor').operations.retry(order.correlationId)).rejects.toMatchObject({
    status: 403,
  });
  await bank.as('operator').operations.retry(order.correlationId);
  expect([(await bank.ended(order)).reason, await stuck(order)]).toEqual(['AM04', undefined]);
});

test('a review that cannot be opened raises a repair task too', async () => {
  const order = await bank.order('hit');
  const heal = faulty.inject('retrieveRegulatoryComplianceAssessment', order.correlationId, down);
  await pay(order);
  expect(await bank.openTask(order)).toMatchObject({ processDefinitionKey: 'saga-repair' });
  heal();
  await eventually(async () => expect((await bank.payment(order)).status).toBe('in_review'));
});

describe('a cancel', () => {
  test.each([
    ['by its caller', (order) => bank.as('client').cancelPayment(order.correlationId)],
    ['F4: of its workflow', (order) => workflowOf(order).cancel()],
  ])(
    '%s wins after the posting, and every undo completes though it is cancelled again',
    async (_how, cancel) => {
      const [order, booking, undo] = [await bank.inReview('referral'), counted(down), counted(down)];
      faulty.inject(STEPS.book, order.correlationId, booking);
      const heal = faulty.inject('controlFinancialBookingLog', order.correlationId, undo);
      await bank.decide(order, 'approve', 'officer-1');
      await tried(booking, 1);
      await cancel(order);
      await tried(undo, 1);
      await workflowOf(order).cancel();
      heal();
      expect(await workflowOf(order).result()).toMatchObject({ status: 'cancelled', reason: 'CUST' });
      expect(await bank.money(order)).toEqual(UNTOUCHED);
    },
  );

  test('never stops a block', async () => {
    const [order, fault] = [await bank.inReview('hit'), counted(down)];
    const heal = faulty.inject(STEPS.book, order.correlationId, fault);
    await bank.decide(order, 'block', 'officer-1', 'officer-2');
    await tried(fault, 1);
    await bank.as('client').cancelPayment(order.correlationId);
    heal();
    expect([(await bank.ended(order)).status, await bank.money(order)]).toEqual(['blocked', FROZEN]);
  });
});
