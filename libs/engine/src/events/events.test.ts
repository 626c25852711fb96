import { sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, auditor, modeller, officer1, operator, serviceTask } from '../testing/test-engines.js';

const { userTasks, event, boundary, timer, diagram } = sketch;
let t, other;
beforeAll(async () => {
  t = await TestEngines.open();
  other = (await t.addNode()).engine;
});
afterAll(() => t.close());

const catching = (id, definition) =>
  `<intermediateCatchEvent id="${id}">${definition}</intermediateCatchEvent>`;
const throwing = (id, name) =>
  `<intermediateThrowEvent id="${id}">${event('signal', name)}</intermediateThrowEvent>`;
const listed = async (list, key) => (await t.engine.list(auditor, list, { processDefinitionKey: key })).data;
const deploy = (key, ...parts) =>
  t.engine.deployments.deploy(modeller, key, [
    {
      name: 'a.bpmn',
      content: Buffer.from(
        diagram(key, ...parts).replace(`id="${key}"`, '$& flowable:candidateStarterGroups="modellers"'),
      ),
    },
  ]);

test('a signal reaches every instance that waits and starts what begins with it, or else none', async () => {
  const waits = await t.deploy(catching('c', event('signal', 'go')), userTasks('t'), 'start -> c -> t');
  const begins = await t.deploy(
    `<startEvent id="on">${event('signal', 'go')}</startEvent>`,
    serviceTask('s'),
    'on -> s',
  );
  const ids = [await t.start(waits), await t.start(waits)];
  t.work.s = () => Promise.reject(new Error('out of order'));
  await expect(t.engine.events.signal(operator, 'go')).rejects.toThrow('out of order');
  expect(await listed('openTasks', waits)).toEqual([]);

  t.work = {};
  await expect(t.engine.events.signal(officer1, 'go')).rejects.toThrow('may send a signal');
  await other.events.signal(operator, 'go', [{ name: 'n', value: 1 }]);
  expect(await listed('openTasks', waits)).toHaveLength(2);
  expect(await t.rows('historicVariables', ids[1])).toMatchObject([{ variable: { value: 1 } }]);
  expect(await listed('historicInstances', begins)).toMatchObject([{ startActivityId: 'on' }]);
  expect(await t.rows('subscriptions', ids[0])).toEqual([]);
});

test('an instance that is signalled can answer the sender within the same transaction', async () => {
  await t.run(catching('c', event('signal', 'ping')), throwing('t', 'pong'), 'start -> c -> t');
  const id = await t.run(
    catching('c', event('signal', 'pong')),
    userTasks('a', 'b'),
    throwing('t', 'ping'),
    'start -> c -> b',
    'start -> a -> t',
  );
  await t.complete(await t.taskAt(id, 'a'));
  expect(await t.openTasks(id)).toEqual(['b']);
});

test('an async signal is caught in a job', async () => {
  const id = await t.run(catching('c', event('signal', 'later')), userTasks('t'), 'start -> c -> t');
  await t.engine.events.signal(operator, 'later', [], true);
  expect(await t.openTasks(id)).toEqual([]);
  await t.engine.jobs.execute(operator, (await t.rows('asyncJobs', id))[0].id);
  expect(await t.openTasks(id)).toEqual(['t']);
});

test('an execution is found by its message or its activity, and of two deliveries at once one counts', async () => {
  const id = await t.run(
    userTasks('a', 'z'),
    boundary('b', 'a', event('message', 'stop')),
    '<receiveTask id="r"/>',
    'start -> a',
    'b -> r -> z',
  );
  const find = async (filter) => (await t.engine.list(auditor, 'executions', filter)).data;
  const [execution] = await find({ messageEventSubscriptionName: 'stop' });
  expect(await find({ id: execution.id })).toMatchObject([{ activityId: 'b', processInstanceId: id }]);
  await expect(t.engine.events.deliver(operator, execution.id, { kind: 'trigger' })).rejects.toThrow(
    'Only a receive task',
  );
  const sent = await Promise.allSettled(
    [t.engine, other].map(({ events }) =>
      events.deliver(operator, execution.id, { kind: 'message', name: 'stop' }),
    ),
  );
  expect(sent.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);

  await t.engine.events.deliver(operator, (await find({ activityId: 'r' }))[0].id, { kind: 'trigger' });
  expect(await t.openTasks(id)).toEqual(['z']);
});

test('a message starts the latest live version of one model only', async () => {
  const parts = (task) => [
    `<startEvent id="on">${event('message', 'order')}</startEvent>`,
    userTasks(task),
    `on -> ${task}`,
  ];
  const start = async () =>
    t.openTasks((await t.engine.instances.start(modeller, { by: 'message', definition: 'order' })).id);
  await deploy('orders', ...parts('one'));
  const second = await deploy('orders', ...parts('two'));
  await expect(deploy('rival', ...parts('x'))).rejects.toThrow('already starts orders:2');
  expect(await start()).toEqual(['two']);
  await t.engine.deployments.delete(modeller, second, true);
  expect(await start()).toEqual(['one']);
});

test('a guarded model takes no variables from a signal or a message, and guards what it calls', async () => {
  await deploy('helper', userTasks('h'), 'start -> h');
  await deploy(
    'paying',
    `<startEvent id="on">${event('signal', 'begin')}</startEvent>`,
    catching('c', event('signal', 'pay')),
    '<callActivity id="k" calledElement="helper"/><sendTask id="s" countersign:saga="payment"/>',
    'start -> c -> k -> s',
  );
  await expect(t.engine.events.signal(modeller, 'begin')).rejects.toThrow('only another guarded model');
  const id = await t.start('paying');
  const amount = [{ name: 'amount', value: '1000000' }];
  await expect(
    t.engine.events.deliver(operator, id, { kind: 'signal', name: 'pay' }, amount),
  ).rejects.toThrow('only by its own tasks');
  await deploy('helper');
  await t.engine.events.signal(operator, 'pay', amount);
  await expect(t.engine.events.deliver(modeller, id, { kind: 'signal', name: 'pay' })).rejects.toThrow(
    'Only operators',
  );
  expect(await listed('openTasks', 'helper')).toEqual([]);
  await t.engine.events.deliver(operator, id, { kind: 'signal', name: 'pay' });
  expect(await t.rows('historicVariables', id)).toEqual([]);
  expect(await listed('openTasks', 'helper')).toHaveLength(1);
});

test.each([
  ['starts a process', [`<startEvent id="b">${timer('timeCycle', 'R/PT1H')}</startEvent>`]],
  [
    'is on a boundary',
    [userTasks('a'), boundary('b', 'a', timer('timeCycle', 'R/PT1H'), false), 'start -> a'],
  ],
])(
  'F18: a cycle that %s outlives a turn that fails three times, and that turn runs at most once',
  async (_where, parts) => {
    const key = await t.deploy(...parts, serviceTask('s'), userTasks('done'), 'b -> s -> done');
    if (parts.length > 1) await t.start(key);
    t.work.s = () => Promise.reject(new Error('out of order'));
    const [{ id }] = await listed('timerJobs', key);
    for (const node of [t.engine, other, t.engine])
      await expect(node.jobs.execute(operator, id)).rejects.toThrow('out of order');
    const pending = await listed('timerJobs', key);
    expect([pending.length, (await listed('deadLetterJobs', key)).length]).toEqual([1, 1]);

    t.work = {};
    await t.engine.jobs.release(operator, id);
    await Promise.allSettled([t.engine, other].map(({ jobs }) => jobs.execute(operator, id)));
    expect(await listed('timerJobs', key)).toEqual(pending);
    expect((await listed('openTasks', key)).filter((task) => task.taskDefinitionKey === 'done')).toHaveLength(
      1,
    );
  },
);

test('F19: a cycle that began in the past fires on its grid, once between two nodes, and only in the latest version', async () => {
  const QUARTER = 900_000;
  const parts = [
    `<startEvent id="on">${timer('timeCycle', 'R/2020-01-01T00:00:00Z/PT15M')}</startEvent>`,
    'start -> end',
    '<endEvent id="end"/>',
  ];
  t.skip(QUARTER - (Date.now() % QUARTER) + 600_000);
  await deploy('quarterly', ...parts);
  await deploy('quarterly', ...parts);
  const dueAt = Math.ceil((Date.now() + t.skippedMs) / QUARTER) * QUARTER;
  expect(await listed('timerJobs', 'quarterly')).toMatchObject([{ dueDate: new Date(dueAt) }]);

  for (const node of [t.engine, other]) node.startJobs();
  t.skip(300_000);
  await eventually(async () =>
    expect(await listed('timerJobs', 'quarterly')).toMatchObject([{ dueDate: new Date(dueAt + QUARTER) }]),
  );
  expect(await listed('historicInstances', 'quarterly')).toMatchObject([
    { processDefinitionId: expect.stringContaining('quarterly:2:') },
  ]);
});

test('a chain of triggers that fails names its last process, once', async () => {
  const key = await t.deploy(
    `<startEvent id="on">${event('signal', 'echo')}</startEvent>`,
    throwing('a', 'echo'),
    'on -> a',
  );
  await expect(t.run(throwing('first', 'echo'), 'start -> first')).rejects.toThrow(
    `"first" failed: It triggered '${key}', where "a" failed: Triggers may fire each other 20 deep.`,
  );
});
