import { randomUUID } from 'node:crypto';
import { sketch } from '@countersign/bpmn';
import { Unhandleable } from '@countersign/seam';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { auditor, modeller, officer1, openTestSide, operator, supervisor } from './testing/test-side.js';

const REFERRAL = { model: 'risk-review', requiredPeople: 1, outcomes: ['approve', 'reject'] };
let t, pay;
beforeAll(async () => void (t = await openTestSide()));
beforeEach(() => void (pay = randomUUID()));
afterAll(() => t.close());

const theCase = async () => (await t.casesOf(pay))[0];
const everyTask = async () =>
  (await t.engine.list(auditor, 'historicTasks', { processBusinessKey: pay })).data;

test('S1: 20 requests at once, on two nodes, make one process and one task', async () => {
  await Promise.all(Array.from({ length: 20 }, () => t.request(pay)));
  expect(await t.casesOf(pay)).toHaveLength(1);
  expect(await everyTask()).toHaveLength(1);
});

test('another step of the same payment is another case, but other content for one step is parked', async () => {
  await t.request(pay);
  await t.request(pay, REFERRAL, 'risk-referral');
  await expect(t.request(pay, { requiredPeople: 1 })).rejects.toThrow('The first request stands');
  expect(await t.casesOf(pay)).toMatchObject([
    { step: 'hit:1', requiredPeople: 2 },
    { step: 'risk-referral' },
  ]);
});

test.each([
  ['withdrawal', ['withdraw', 'endSaga']],
  ['ending', ['endSaga', 'withdraw']],
])(
  'S2: an approval that crossed with the unwinding came too late, if the %s arrives first',
  async (_first, order) => {
    await t.request(pay, REFERRAL);
    await t.vote(pay, officer1, 'approve');
    expect((await theCase()).effect.state).toBe('pending');
    for (const message of order) await t[message](pay, message === 'endSaga' ? 'cancelled' : undefined);
    expect(await theCase()).toMatchObject({
      state: 'decided',
      saga: { status: 'cancelled' },
      effect: { state: 'too-late', explanation: expect.stringContaining('The payer cancelled it.') },
    });
  },
);

test('S3: a vote and a withdrawal at once leave a decision that was sent, or a withdrawal and no vote', async () => {
  for (let round = 0; round < 10; round++) {
    pay = randomUUID();
    await t.request(pay, REFERRAL);
    const withdrawing = (round % 2 ? everyTask() : Promise.resolve()).then(() => t.withdraw(pay));
    const [vote] = await Promise.all([Promise.allSettled([t.vote(pay, officer1, 'approve')]), withdrawing]);
    const { state, votes } = await theCase();
    const found = [state, votes.length, (await t.sent(pay)).length, vote[0].reason?.kind];
    expect([
      ['decided', 1, 1, undefined],
      ['withdrawn', 0, 0, 'not-found'],
    ]).toContainEqual(found);
  }
});

test.each(['withdraw', 'endSaga'])(
  'S4: after %s has overtaken the request, no task is ever created',
  async (message) => {
    await t[message](pay, 'cancelled');
    await t.request(pay);
    expect([await everyTask(), await t.sent(pay)]).toEqual([[], []]);
  },
);

test.each([
  ['withdraw', 'The review was withdrawn. cancelled'],
  ['endSaga', 'The saga has ended as cancelled.'],
])('S5: %s closes a claimed task, and a later submit is told why', async (message, told) => {
  await t.request(pay);
  const { id, tasks } = await theCase();
  await t.engine.tasks.act(officer1, tasks[0].id, { action: 'claim', assignee: 'officer-1' });
  await t[message](pay, 'cancelled');
  await expect(t.engine.tasks.act(officer1, tasks[0].id, { action: 'complete' })).rejects.toThrow(told);
  expect(await theCase()).toMatchObject({ state: 'withdrawn', tasks: [], effect: null });
  expect((await t.engine.list(auditor, 'timerJobs', { processInstanceId: id })).data).toEqual([]);
  expect(await t.sent(pay)).toEqual([]);
});

test('S13: every message again changes nothing', async () => {
  await t.request(pay, REFERRAL);
  await t.vote(pay, officer1, 'approve');
  await t.endSaga(pay, 'settled', ['hit:1']);
  const everything = async () => [
    await t.casesOf(pay),
    await t.sent(pay),
    await t.engine.auditTrail(auditor, (await theCase()).id),
  ];
  const before = await everything();
  expect(before[0]).toMatchObject([{ effect: { state: 'counted' } }]);
  await t.request(pay, REFERRAL);
  await t.endSaga(pay, 'rejected');
  expect(await everything()).toEqual(before);
});

test('S14: the saga is told "none" of a review that is deleted, whatever was voted so far', async () => {
  await t.request(pay);
  await t.vote(pay, officer1, 'approve');
  await t.engine.instances.delete(operator, (await theCase()).id, 'Started by mistake');
  expect(await t.sent(pay)).toMatchObject([
    { body: { value: { outcome: 'none', votes: [{ subject: 'officer-1' }] } } },
  ]);
});

test('S14: a model that writes a decision by itself has decided nothing', async () => {
  const decide = '<serviceTask id="a" flowable:expression="approve" flowable:resultVariable="decision"/>';
  const content = Buffer.from(sketch.diagram('alone', decide, 'start -> a'));
  const id = await t.engine.deployments.deploy(modeller, 'alone', [{ name: 'alone.bpmn', content }]);
  await t.engine.deployments.approve(supervisor, id);
  await t.request(pay, { model: 'alone' });
  expect(await t.sent(pay)).toMatchObject([{ body: { value: { outcome: 'none', votes: [] } } }]);
  await expect(t.engine.instances.start(modeller, { by: 'key', definition: 'alone' })).rejects.toThrow(
    'Only a saga',
  );
});

test.each([
  [{ model: 'unknown' }, 'not deployed'],
  [{ factsJson: '[1' }, 'not a JSON object'],
  [{ factsJson: '{"decision":"approve"}' }, 'kept for the review'],
  [{ factsJson: '{"name":"\\u0000"}' }, 'NUL'],
  [{ outcomes: [] }, 'outcomes'],
])(
  'S15: %j is parked with its cause, and leaves nothing in the way of a good request',
  async (overrides, cause) => {
    const error = await t.request(pay, overrides).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Unhandleable);
    expect(error.message).toContain(cause);
    await t.request(pay);
    expect(await everyTask()).toHaveLength(1);
  },
);
