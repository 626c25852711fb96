import { sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { TestEngines, gate, officer1, operator, serviceTask } from '../testing/test-engines.js';

const { userTasks, timer } = sketch;
const ASYNC = 'flowable:async="true"';
const DAY = 86_400_000;
let t;
beforeEach(async () => void (t = await TestEngines.open()));
afterEach(() => t.close());

const opens = (id, ...tasks) => eventually(async () => expect(await t.openTasks(id)).toEqual(tasks));
const lateAfter = (duration, host = 'task') =>
  `<boundaryEvent id="late" attachedToRef="${host}">${timer('timeDuration', duration)}</boundaryEvent>`;

test('T2, T3: each failure rolls back to the async task, then a dead letter waits for an operator', async () => {
  const calls = [];
  const note = ({ elementId }) => calls.push(elementId);
  t.work = { a: note, b: note, c: () => Promise.reject(new Error('out of order')) };
  t.engine.startJobs();
  const id = await t.run(
    userTasks('task', 'next') + serviceTask('a') + serviceTask('b', ASYNC) + serviceTask('c'),
    'start -> task -> a -> b -> c -> next',
  );
  await t.complete(await t.taskAt(id, 'task'));
  for (const retries of [2, 1]) {
    await eventually(async () => expect(await t.rows('timerJobs', id)).toMatchObject([{ retries }]));
    t.skip(10_000);
  }
  await eventually(async () =>
    expect(await t.rows('deadLetterJobs', id)).toMatchObject([
      { exceptionMessage: '"c" failed: out of order' },
    ]),
  );
  expect(calls).toEqual(['a', 'b', 'b', 'b']);
  expect(await t.visited(id)).toEqual(['start', 'task', 'a']);

  delete t.work.c;
  await t.engine.jobs.release(operator, (await t.rows('deadLetterJobs', id))[0].id);
  await opens(id, 'next');
});

test('a retry cycle sets how often a job is tried', async () => {
  let attempts = 0;
  t.work.a = () => Promise.reject(new Error(`attempt ${++attempts}`));
  t.engine.startJobs();
  const cycle =
    '<extensionElements><flowable:failedJobRetryTimeCycle>R5/PT0.01S</flowable:failedJobRetryTimeCycle></extensionElements>';
  const id = await t.run(serviceTask('a', ASYNC, cycle), 'start -> a');
  await eventually(async () => expect(await t.rows('deadLetterJobs', id)).toHaveLength(1));
  expect(attempts).toBe(5);
});

test.each([
  ['exclusive jobs never overlap', 'true', 1],
  ['others do', 'false', 3],
])('T6: on two nodes, %s, and the join fires once', async (_name, exclusive, atOnce) => {
  let [running, most] = [0, 0];
  const work = async () => {
    most = Math.max(most, ++running);
    await eventually(() => expect(most).toBeGreaterThanOrEqual(atOnce));
    // Gives any other job every chance to start meanwhile.
    t.skip(0);
    await t.db.query('SELECT pg_sleep(0.05)');
    running--;
  };
  t.work = { a: work, b: work, c: work };
  t.engine.startJobs();
  (await t.addNode()).engine.startJobs();
  const branches = ['a', 'b', 'c'].flatMap((name) => [
    serviceTask(name, `${ASYNC} flowable:exclusive="${exclusive}"`),
    `start -> ${name} -> join`,
  ]);
  await opens(
    await t.run(...branches, '<parallelGateway id="join"/>', userTasks('next'), 'join -> next'),
    'next',
  );
  expect(most).toBe(atOnce);
});

test('T7: an activity that is async after commits before its flow is taken', async () => {
  t.work.a = ({ setVariable }) => setVariable('done', true);
  const id = await t.run(
    serviceTask('a', 'camunda:asyncAfter="true"'),
    userTasks('next'),
    'start -> a -> next',
  );
  expect(await t.rows('historicVariables', id)).toHaveLength(1);
  expect(await t.openTasks(id)).toEqual([]);
  t.engine.startJobs();
  await opens(id, 'next');
});

test('T4, T20: when a lease runs out another node repeats the key, and the stale worker is fenced', async () => {
  const [keys, entered, release] = [[], gate(), gate()];
  t.work.pay = async ({ idempotencyKey }) => {
    const attempt = keys.push(idempotencyKey);
    if (attempt === 1) await (entered.open(), release.opened);
    return attempt;
  };
  const id = await t.run(
    serviceTask('pay', `${ASYNC} flowable:resultVariable="attempt"`),
    userTasks('next'),
    'start -> pay -> next',
  );
  const [stale, fresh] = [
    (await t.addNode({ leaseMs: DAY })).engine,
    (await t.addNode({ leaseMs: DAY })).engine,
  ];
  const staleRun = stale.jobs.run((await stale.jobs.store.leaseDue(false, 1)).jobs[0]);
  await entered.opened;
  expect((await fresh.jobs.store.leaseDue(false, 1)).jobs).toEqual([]);

  t.skip(2 * DAY);
  const [taken] = (await fresh.jobs.store.leaseDue(false, 1)).jobs;
  release.open();
  await staleRun;
  expect(await t.openTasks(id)).toEqual([]);
  await fresh.jobs.run(taken);
  expect(keys).toEqual([`${id}:pay:1`, `${id}:pay:1`]);
  expect(await t.rows('historicVariables', id)).toMatchObject([{ variable: { value: 2 } }]);
});

test('a job that runs long keeps its lease', async () => {
  const release = gate();
  t.work.slow = () => release.opened;
  (await t.addNode({ leaseMs: 3_000 })).engine.startJobs();
  const id = await t.run(serviceTask('slow', ASYNC), 'start -> slow');
  const leaseEnd = async () => (await t.rows('asyncJobs', id))[0].lockExpirationTime.getTime();
  const first = await eventually(leaseEnd);
  await eventually(async () => expect(await leaseEnd()).toBeGreaterThan(first));
  release.open();
});

test('F17: while 10,000 slow jobs wait for two nodes, a timer fires and a person works, even on the same instance', async () => {
  const release = gate();
  let started = 0;
  t.work.slow = () => (started++, release.opened);
  const key = await t.deploy(
    serviceTask('slow', ASYNC) + userTasks('task', 'chase', 'next') + lateAfter('PT1S'),
    'start -> slow',
    'start -> task',
    'late -> chase -> next',
  );
  const ids = [];
  for (let n = 0; n < 12; n++) ids.push(await t.start(key));
  const backlog = await t.deploy(
    serviceTask('slow', `${ASYNC} flowable:exclusive="false"`, sketch.multiInstance(2_500)),
    'start -> slow',
  );
  for (let n = 0; n < 4; n++) await t.start(backlog);
  t.engine.startJobs();
  (await t.addNode()).engine.startJobs();
  await eventually(() => expect(started).toBe(16));
  await opens(ids[0], 'chase');
  await t.complete(await t.taskAt(ids[0], 'chase'));
  expect([await t.openTasks(ids[0]), started]).toEqual([['next'], 16]);
  const stopping = t.stopJobs();
  release.open();
  await stopping;
});

test('F14: a completion and its boundary timer take one path, and a person who lost is told', async () => {
  const key = await t.deploy(
    userTasks('task', 'done', 'chase'),
    lateAfter('PT0S'),
    'start -> task -> done',
    'late -> chase',
  );
  const { jobs: elsewhere } = (await t.addNode()).engine;
  for (const order of ['timer first', 'person first', 'at once', 'at once', 'at once']) {
    const id = await t.start(key);
    const task = await t.taskAt(id, 'task');
    const [job] = (await t.engine.jobs.store.leaseDue(true, 1)).jobs;
    if (order === 'timer first') await elsewhere.run(job);
    const completing = t.complete(task, officer1, { mine: 1 }).catch((error) => error);
    if (order === 'person first') await completing;
    const [refusal] = await Promise.all([completing, elsewhere.run(job)]);

    if (order !== 'at once')
      expect(refusal?.message.includes('"late" fell due') ?? false).toBe(order === 'timer first');
    expect(await t.openTasks(id)).toEqual([refusal ? 'chase' : 'done']);
    expect(await t.rows('historicVariables', id)).toHaveLength(refusal ? 0 : 1);
  }
});

test('F20: a timer of 30 days neither fires at once nor is forgotten by a new node', async () => {
  const id = await t.run(userTasks('task', 'chase'), lateAfter('P30D'), 'start -> task', 'late -> chase');
  const { jobs, restMs } = await t.engine.jobs.store.leaseDue(true, 1);
  expect([jobs, Math.round(restMs / DAY)]).toEqual([[], 30]);
  t.skip(30 * DAY);
  (await t.addNode()).engine.startJobs();
  await opens(id, 'chase');
});
