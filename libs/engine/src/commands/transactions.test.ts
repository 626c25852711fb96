import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import {
  TestEngines,
  auditor,
  gate,
  modeller,
  officer1,
  officer2,
  serviceTask,
} from '../testing/test-engines.js';

const { userTasks, timer } = sketch;
let t, other;
beforeAll(async () => {
  t = await TestEngines.open();
  other = (await t.addNode()).engine;
});
beforeEach(() => void (t.work = {}));
afterAll(() => t.close());

const fails = () => {
  throw new Error('out of order');
};

test('T1, T15: a failure leaves the task open, and no trace of the segment', async () => {
  const xml = sketch.diagram(
    'paying',
    userTasks('task', 'side') + serviceTask('a') + serviceTask('c'),
    `<sendTask id="b" countersign:saga="payment"/><intermediateCatchEvent id="wait">${timer('timeDuration', 'P1D')}</intermediateCatchEvent>`,
    'start -> task -> a -> b -> c',
    'task -> side',
    'task -> wait',
  );
  const content = Buffer.from(xml.replace('id="paying"', '$& flowable:candidateStarterGroups="modellers"'));
  await t.engine.deployments.deploy(modeller, 'paying', [{ name: 'paying.bpmn', content }]);
  const id = await t.start('paying');
  const everything = async () => ({
    tasks: await t.rows('historicTasks', id),
    visited: await t.visited(id),
    variables: (await t.rows('historicVariables', id)).length,
    timers: (await t.rows('timerJobs', id)).length,
    entries: (await t.engine.auditTrail(auditor, id)).entries.length,
    messages: (await t.db.query('SELECT FROM sent_to_sagas')).length,
  });
  const before = await everything();
  t.work = { a: ({ setVariable }) => setVariable('a', 1), c: fails };
  const task = await t.taskAt(id, 'task');
  await expect(t.complete(task, officer1, { given: 1 })).rejects.toThrow('"c" failed: out of order');
  expect(await everything()).toEqual(before);

  delete t.work.c;
  await t.complete(task, officer1, { given: 1 });
  expect(await everything()).toMatchObject({ variables: 2, timers: 1, entries: 2, messages: 1 });
});

test('T23, T4: an attempt that was rolled back repeats its key, and the next pass gets a new one', async () => {
  const id = await t.run(
    userTasks('task'),
    serviceTask('pay') + serviceTask('c'),
    'start -> task -> pay -> c -> task',
  );
  const keys = [];
  t.work = { pay: ({ idempotencyKey }) => keys.push(idempotencyKey), c: fails };
  await expect(t.complete(await t.taskAt(id, 'task'))).rejects.toThrow();
  delete t.work.c;
  await t.complete(await t.taskAt(id, 'task'));
  await t.complete(await t.taskAt(id, 'task'));
  expect(keys).toEqual([`${id}:pay:1`, `${id}:pay:1`, `${id}:pay:2`]);
});

test('T5: parallel branches run one after the other, and a failure in one leaves no instance', async () => {
  const key = await t.deploy(
    '<parallelGateway id="g"/>',
    serviceTask('a') + serviceTask('b'),
    'start -> g -> a',
    'g -> b',
  );
  const order = [];
  t.work.a = async () => {
    await t.db.ping();
    order.push('a');
  };
  t.work.b = () => order.push('b') && fails();
  await expect(t.start(key)).rejects.toThrow('out of order');
  expect(order).toEqual(['a', 'b']);
  expect((await t.engine.list(auditor, 'historicInstances', { processDefinitionKey: key })).total).toBe(0);
});

test('an optional task that fails is noted in history, and the segment commits', async () => {
  t.work.b = fails;
  const id = await t.run(
    serviceTask('b', 'countersign:optional="true"'),
    userTasks('next'),
    'start -> b -> next',
  );
  expect((await t.rows('historicActivities', id))[1].deleteReason).toContain('out of order');
  expect(await t.openTasks(id)).toEqual(['next']);
});

test('T18, T22: nobody sees a segment while it runs, and if its connection dies the task is as it was', async () => {
  const id = await t.run(userTasks('task', 'next'), serviceTask('slow'), 'start -> task -> slow -> next');
  const [entered, release] = [gate(), gate()];
  t.work.slow = () => (entered.open(), release.opened);
  const task = await t.taskAt(id, 'task');
  const completing = t.complete(task);
  await entered.opened;
  expect(await t.openTasks(id)).toEqual(['task']);

  const ended = await t.db.query(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND state = 'idle in transaction'`);
  expect(ended).toHaveLength(1);
  release.open();
  await expect(completing).rejects.toThrow();
  await t.complete(task, officer2, {}, other);
  expect(await t.openTasks(id)).toEqual(['next']);
});

test('F12: of 20 completions at once on two nodes, one succeeds and the others are told why not', async () => {
  const id = await t.run(userTasks('task', 'next'), 'start -> task -> next');
  const task = await t.taskAt(id, 'task');
  const results = await Promise.allSettled(
    Array.from({ length: 20 }, (_, n) => t.complete(task, officer1, {}, n % 2 ? other : t.engine)),
  );
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(19).fill('task-closed'));
  expect(await t.openTasks(id)).toEqual(['next']);
});

test.each([
  ['with a join', ['<parallelGateway id="join"/>', 'a -> join -> end', 'b -> join'], 1],
  ['without one', ['a -> end', 'b -> end'], 2],
])('F13: two parallel tasks are completed at once, %s', async (_name, rest, ends) => {
  const key = await t.deploy(
    userTasks('a', 'b'),
    '<endEvent id="end"/>',
    'start -> a',
    'start -> b',
    ...rest,
  );
  for (let round = 0; round < 5; round++) {
    const id = await t.start(key);
    const [a, b] = [await t.taskAt(id, 'a'), await t.taskAt(id, 'b')];
    await Promise.all([t.complete(a), t.complete(b, officer2, {}, other)]);
    expect((await t.visited(id)).filter((element) => element === 'end')).toHaveLength(ends);
    const { whole, entries } = await t.engine.auditTrail(auditor, id);
    expect(whole).toBe(true);
    expect(entries.flatMap(({ events }) => events).filter(({ type }) => type === 'ended')).toHaveLength(1);
  }
});

test.each([
  ['edited', "UPDATE audit_entries SET actor = 'officer-2' WHERE chain = $1 AND seq = 2"],
  ['removed', 'DELETE FROM audit_entries WHERE chain = $1 AND seq = 2'],
  ['removed from the end', 'DELETE FROM audit_entries WHERE chain = $1 AND seq = 3'],
])(
  'the database refuses to have an audit entry %s, and the chain shows it if it is forced',
  async (_how, change) => {
    const id = await t.run(userTasks('a', 'b'), 'start -> a -> b');
    await t.complete(await t.taskAt(id, 'a'));
    await t.complete(await t.taskAt(id, 'b'));
    await expect(t.db.query(change, [id])).rejects.toThrow('append-only');
    expect((await t.engine.auditTrail(auditor, id)).whole).toBe(true);

    await t.db.transaction(async (tx) => {
      tx.send('SET LOCAL session_replication_role = replica');
      await tx.query(change, [id]);
    });
    expect((await t.engine.auditTrail(auditor, id)).whole).toBe(false);
  },
);
