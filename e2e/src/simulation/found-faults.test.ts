import { sweep } from '@countersign/saga-host';
import type { TestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { Network } from './actors/network.js';
import { OPERATOR } from './actors/people.js';
import { observe } from './checks/observe.js';
import { paymentNode } from './payment-node.js';
import { createSimulationDatabase } from './simulation-database.js';
import { Site } from './site.js';
import { World } from './world.js';

// Schedules that only a rare seed produces, written out so that they outlive any change to the scheduler.

let database: TestDatabase;
let site: Site;
beforeAll(async () => {
  database = await createSimulationDatabase();
  site = await Site.open(database.url);
});
afterAll(async () => {
  await site.close();
  await database.drop();
});

async function bank() {
  const world = new World(1);
  const domains = await site.prepareFor(world);
  const workflows = {
    start: async () => undefined,
    wake: jest.fn(async () => true),
    missing: async () => [],
  };
  const node = paymentNode(world, { db: site.sagaDb, domains, workflows });
  const network = new Network(world, {
    saga: { db: site.sagaDb, handler: node.host.seamHandler },
    engine: site.tasks,
  });
  for (const id of ['PAYER', 'PAYEE']) {
    await node.accounts.open(OPERATOR, { id, name: id, currency: 'EUR', debitableBy: ['client'] });
  }
  async function carryMessages() {
    for (let moves; (moves = network.moves(await observe(site.sagaDb))).length > 0;) await moves[0].make();
    return observe(site.sagaDb);
  }
  return { ...node, workflows, carryMessages };
}

const amount = { value: '12000', currency: 'EUR' };

test('the operator who made a deposit may acknowledge its repair', async () => {
  const { host, activities, carryMessages } = await bank();
  const correlationId = 'stuck';
  await host.sagas.start('deposit', OPERATOR, { correlationId }, { accountId: 'PAYER', amount }, 0);
  await activities.raiseRepairTask({ correlationId, step: 'releaseFunds', sinceMs: 0 });

  const [{ taskId }] = (await carryMessages()).tasks;
  await site.tasks.engine.tasks.act(OPERATOR, taskId, { action: 'complete' }, [
    { name: 'decision', value: 'acknowledged' },
    { name: 'reason', value: 'The database is back.' },
  ]);

  expect((await carryMessages()).conversations).toMatchObject([
    { step: 'repair:releaseFunds', outcome: 'acknowledged' },
  ]);
});

test('a cancel whose wake-up is lost reaches the workflow, though a late attempt has read it', async () => {
  const { host, activities, workflows } = await bank();
  const client = { subject: 'client', roles: ['payments'] };
  const correlationId = 'referred';
  const payment = { debtorAccount: 'PAYER', creditorAccount: 'PAYEE', creditorName: 'Birch Yards', amount };
  await host.sagas.start('payment', client, { correlationId }, payment, 0);
  await activities.assessRisk({ correlationIds: [correlationId], heedCancel: true, args: undefined });
  const check = () => activities.checkReview({ correlationId, review: 'risk-referral' });
  expect(await check()).toHaveProperty('lookAgainInMs');

  workflows.wake.mockRejectedValueOnce(new Error('Temporal did not answer.'));
  await host.sagas.cancel('payment', client, correlationId, 0);
  expect(await check()).toMatchObject({ outcome: 'withdrawn', cancelRequested: true });
  workflows.wake.mockClear();

  const comeBy = async () =>
    sweep(host.runs, workflows, await host.runs.page('unfinished', '', 10), () => true);
  await comeBy();
  await comeBy();
  expect(workflows.wake).toHaveBeenCalledTimes(1);
});
