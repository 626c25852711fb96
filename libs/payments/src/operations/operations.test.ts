import { EventLog } from '@countersign/saga-host';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Bench, HOUR_MS, LISTED, Stopped, euros, operator } from '../testing/test-bank.js';
import { Operations } from './operations.js';
import { tallyEndings } from './tally.js';

let bench, operations;
beforeEach(async () => {
  bench = await Bench.open();
  const diagnose = async (workflowId) => ({ cause: `Asked about ${workflowId}` });
  operations = new Operations({ ...bench.side, db: bench.db, diagnose, retryTailMs: HOUR_MS });
});
afterEach(() => bench.close());

const age = (id, interval) =>
  bench.db.query(
    'UPDATE run SET created_at = created_at - $2::interval, status_at = status_at - $2::interval WHERE correlation_id = $1',
    [id, interval],
  );

test('stuck is what is overdue or has asked for a repair, and not what waits for people', async () => {
  const [overdue, held] = [await bench.order(), await bench.pay({ creditorName: LISTED })];
  const undoing = await bench.order({ amount: euros('50000.01') });
  await bench.order();
  for (const { id } of [overdue, held]) await age(id, '2 hours');
  await bench.tell(undoing.id, (activity, call) =>
    activity === 'releaseFunds' ? Promise.reject(new Stopped()) : call(),
  );
  await bench.side.activities.raiseRepairTask({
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
  await bench.tell(undoing.id);
  expect((await operations.stuck()).total).toBe(1);
  await expect(operations.retry(undoing.id)).rejects.toThrow('It has ended meanwhile, as rejected.');
});

test('an undo is stuck after a withdrawn review too', async () => {
  const { id } = await bench.pay({ amount: euros('10000.00') });
  await bench.side.host.sagas.cancel('payment', operator, id, 0);
  await bench.tell(id, (activity, call) =>
    activity === 'releaseFunds' ? Promise.reject(new Stopped()) : call(),
  );
  await age(id, '2 hours');
  expect((await operations.stuck()).total).toBe(0);
  await bench.db.query("UPDATE conversation SET closed_at = closed_at - interval '90 minutes'");
  expect((await operations.stuck()).items).toMatchObject([{ correlationId: id, undoing: true }]);
  expect((await bench.side.timelines.read(operator, id)).explanation.waitsFor).toBe(
    'Release the funds, in Position Keeping',
  );
});

test('each ending is counted once, and latency leaves out the wait for people', async () => {
  const debtorAccount = await bench.account('1000');
  for (const [interval, value] of [
    ['1 hour', '1'],
    ['1 hour', '1'],
    ['10 hours', '5000'],
  ]) {
    const { id } = await bench.order({ debtorAccount, amount: euros(value) });
    await age(id, interval);
    await bench.tell(id);
  }
  const [blocked] = [await bench.pay({ creditorName: LISTED }), await bench.pay({ creditorName: LISTED })];
  await age(blocked.id, '100 hours');
  await bench.decide(blocked.id, 'block');
  await bench.db.query(
    "UPDATE conversation SET opened_at = now() - interval '30 hours', due_at = now() - interval '6 hours'",
  );
  await new EventLog(bench.db).takeFromOutbox();
  await Promise.all([1, 2, 3].map(() => tallyEndings(bench.db)));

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
  const { id } = await bench.pay();
  expect(await operations.lastReconciliation()).toBeUndefined();
  await operations.reconcile(operator);
  expect(await operations.lastReconciliation()).toMatchObject({
    whole: true,
    runBy: 'operator',
    checked: { ended: 2 },
  });
  await bench.db.query("UPDATE run SET status = 'rejected' WHERE correlation_id = $1", [id]);
  const { breaks } = await operations.reconcile(operator);
  expect(await operations.lastReconciliation()).toMatchObject({ whole: false, breaks });
});
