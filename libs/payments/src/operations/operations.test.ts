import { EventLog, Pause } from '@countersign/saga-host';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { TestBank, HOUR_MS, LISTED, Stopped, euros, operator } from '../testing/test-bank.js';
import { paymentGauges } from './gauges.js';
import { Operations } from './operations.js';
import { tallyEndings } from './tally.js';

let bank, operations;
beforeEach(async () => {
  bank = await TestBank.open();
  const diagnose = async (workflowId) => ({ cause: `Asked about ${workflowId}` });
  operations = new Operations({ ...bank.side, db: bank.db, diagnose, retryTailMs: HOUR_MS });
});
afterEach(() => bank.close());

const age = (id, interval) =>
  bank.db.query(
    'UPDATE run SET created_at = created_at - $2::interval, status_at = status_at - $2::interval WHERE correlation_id = $1',
    [id, interval],
  );

test('stuck is what is overdue or has asked for a repair, and not what waits for people', async () => {
  const [overdue, held] = [await bank.order(), await bank.pay({ creditorName: LISTED })];
  const undoing = await bank.order({ amount: euros('50000.01') });
  await bank.order();
  for (const { id } of [overdue, held]) await age(id, '2 hours');
  await bank.tell(undoing.id, (activity, call) =>
    activity === 'releaseFunds' ? Promise.reject(new Stopped()) : call(),
  );
  await bank.side.activities.raiseRepairTask({
    correlationId: undoing.id,
    step: 'releaseFunds',
    sinceMs: 0,
  });

  expect(await operations.stuck()).toMatchObject({
    total: 2,
    items: [
      { correlationId: overdue.id, undoing: false, cause: `Asked about payment/${overdue.id}` },
      { correlationId: undoing.id, undoing: true, stepTitle: 'Release the funds' },
    ],
  });
  await bank.tell(undoing.id);
  expect((await operations.stuck()).total).toBe(1);
  await expect(operations.retry(undoing.id)).rejects.toThrow('It has ended meanwhile, as rejected.');
});

test('an undo is stuck after a withdrawn review too', async () => {
  const { id } = await bank.pay({ amount: euros('10000.00') });
  await bank.side.host.sagas.cancel('payment', operator, id, 0);
  await bank.tell(id, (activity, call) =>
    activity === 'releaseFunds' ? Promise.reject(new Stopped()) : call(),
  );
  await age(id, '2 hours');
  expect((await operations.stuck()).total).toBe(0);
  await bank.db.query("UPDATE conversation SET closed_at = closed_at - interval '90 minutes'");
  expect((await operations.stuck()).items).toMatchObject([{ correlationId: id, undoing: true }]);
  expect((await bank.side.timelines.read(operator, id)).explanation.waitsFor).toBe(
    'Release the funds, in Position Keeping',
  );
});

test('the gauges count a saga as in review only while it waits for people', async () => {
  const [sagas] = paymentGauges({ ...bank, operations, pause: new Pause(bank.db) });
  const read = async () => {
    const { unfinished_sagas: counts, oldest_unfinished_saga_age_seconds: ages } = await sagas.read();
    return counts.map(
      ({ labels, value }, at) => `${value} ${labels.status}, ${Math.round(ages[at].value / 3600)} h`,
    );
  };
  const [{ id }, hit] = [
    await bank.pay({ amount: euros('10000.00') }),
    await bank.pay({ creditorName: LISTED }),
  ];
  await age(id, '5 hours');
  await age(hit.id, '2 hours');
  expect(await read()).toEqual(['0 processing, 0 h', '2 in_review, 5 h']);

  const cancelled = ['1 processing, 0 h', '1 in_review, 2 h'];
  await bank.side.host.sagas.cancel('payment', operator, id, 0);
  expect(await read()).toEqual(cancelled);
  await bank.tell(id, (activity, call) =>
    activity === 'releaseFunds' ? Promise.reject(new Stopped()) : call(),
  );
  expect(await read()).toEqual(cancelled);
});

test('each ending is counted once, and latency leaves out the wait for people', async () => {
  const debtorAccount = await bank.account('1000');
  for (const [interval, value] of [
    ['1 hour', '1'],
    ['1 hour', '1'],
    ['10 hours', '5000'],
  ]) {
    const { id } = await bank.order({ debtorAccount, amount: euros(value) });
    await age(id, interval);
    await bank.tell(id);
  }
  const [blocked] = [await bank.pay({ creditorName: LISTED }), await bank.pay({ creditorName: LISTED })];
  await age(blocked.id, '100 hours');
  await bank.decide(blocked.id, 'block');
  await bank.db.query(
    "UPDATE conversation SET opened_at = now() - interval '30 hours', due_at = now() - interval '6 hours'",
  );
  await new EventLog(bank.db).takeFromOutbox();
  await Promise.all([1, 2, 3].map(() => tallyEndings(bank.db)));

  for (const period of ['hour', 'day', 'week']) {
    const { outcomes, latencyMs, buckets, reviews } = await operations.activity({ period });
    expect(outcomes).toEqual({ settled: 2, rejected: 1, cancelled: 0, blocked: 1 });
    expect(buckets.slice(-5).reduce((sum, bucket) => sum + bucket.outcomes.settled, 0)).toBe(2);
    for (const ratio of [latencyMs.p50 / HOUR_MS, latencyMs.p99 / (10 * HOUR_MS)]) {
      expect(ratio).toBeGreaterThanOrEqual(1);
      expect(ratio).toBeLessThan(1.11);
    }
    expect([reviews.open, reviews.bands.map(({ overdue }) => overdue)]).toEqual([1, [0, 0, 0, 1, 0]]);
  }
});

test('the last reconciliation is kept, with its breaks', async () => {
  const { id } = await bank.pay();
  expect(await operations.lastReconciliation()).toBeUndefined();
  await operations.reconcile(operator);
  expect(await operations.lastReconciliation()).toMatchObject({
    whole: true,
    runBy: 'operator',
    checked: { ended: 2 },
  });
  await bank.db.query("UPDATE run SET status = 'rejected' WHERE correlation_id = $1", [id]);
  const { breaks } = await operations.reconcile(operator);
  expect(await operations.lastReconciliation()).toMatchObject({ whole: false, breaks });
});
