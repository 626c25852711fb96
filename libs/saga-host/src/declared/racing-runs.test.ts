import { Database } from '@countersign/database';
import { Saga, StepFailed, declaredSaga } from '@countersign/saga';
import { createTestDatabase, type TestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { sagaHostSchema } from '../migration.js';
import { SagaHost } from '../saga-host.js';

const caller = { subject: 'team', roles: [] };
const plan = [{ step: 'ship' }];

let database: TestDatabase;
let db: Database;
let host: SagaHost;
beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, ...sagaHostSchema });
  const workflows = { start: async () => undefined, wake: async () => true, missing: async () => [] };
  host = new SagaHost({ db, builtIn: [], modelGrants: {}, workflows: () => workflows });
  await host.definitions.declare(caller, { name: 'order', plan, inputSchema: {}, startableBy: ['team'] });
});
afterAll(async () => {
  await db.close();
  await database.drop();
});

/** One run of the saga, with no memory of any other. */
async function run(correlationId: string, ship: () => object) {
  await host.sagas.start('order', caller, { correlationId }, {}, 0);
  const steps: string[] = [];
  const saga = new Saga(correlationId, {
    async call({ activity, input }) {
      if (activity in host.activities) return host.activities[activity](input);
      steps.push(activity);
      return [activity === 'ship' ? ship() : {}];
    },
    wait: () => Promise.reject(new Error('Nothing here waits.')),
    show: () => undefined,
  });
  const { status } = await saga.tell(declaredSaga(saga, 'order', plan));
  return { status, steps };
}

const succeeds = () => ({});

test.each([
  ['cancel', () => ({ cancelled: true })],
  ['refusal', () => ({ refused: 'AM04' })],
])('a run that meets a %s after the saga has completed undoes nothing', async (id, ship) => {
  expect(await run(id, succeeds)).toEqual({ status: 'completed', steps: ['ship'] });
  expect(await run(id, ship)).toEqual({ status: 'completed', steps: ['ship'] });
});

test('a saga that an earlier run began to unwind does not complete, since an undo may yet land', async () => {
  await host.sagas.start('order', caller, { correlationId: 'unwinding' }, {}, 0);
  const cause = { status: 'rejected', reason: 'FF10', retryable: true };
  await host.activities.beginUnwinding({ correlationId: 'unwinding', cause });
  expect(await run('unwinding', succeeds)).toEqual({ status: 'rejected', steps: ['ship', 'ship.undo'] });
});

test('a saga that only ever fails is undone', async () => {
  const fails = () => {
    throw new StepFailed('ship');
  };
  expect(await run('failing', fails)).toEqual({ status: 'rejected', steps: ['ship', 'ship.undo'] });
});
