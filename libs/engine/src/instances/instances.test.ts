import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import {
  TestEngines,
  auditor,
  modeller,
  officer1,
  officer2,
  operator,
  serviceTask,
} from '../testing/test-engines.js';

const { userTasks, event, boundary, timer, diagram, subProcess, multiInstance } = sketch;
let t, other;
beforeAll(async () => {
  t = await TestEngines.open();
  other = (await t.addNode()).engine;
});
afterAll(() => t.close());

const many = (id, ...loop) =>
  `<userTask id="${id}" flowable:candidateGroups="compliance">${multiInstance(...loop)}</userTask>`;
const variablesOf = async (id) =>
  Object.fromEntries(
    (await t.rows('historicVariables', id)).map(({ variable }) => [variable.name, variable.value]),
  );

test('a called process is an instance of its own, with the variables that are passed each way', async () => {
  const called = await t.deploy(userTasks('inner'), 'start -> inner');
  const passing =
    '<flowable:in sourceExpression="${n + 1}" target="m"/><flowable:out source="answer" target="result"/><camunda:in businessKey="k${n}"/>';
  const key = await t.deploy(
    `<callActivity id="c" calledElement="${called}"><extensionElements>${passing}</extensionElements></callActivity>`,
    userTasks('after'),
    'start -> c -> after',
  );
  const id = await t.start(key, { n: 1 });
  const [child] = (await t.engine.list(officer1, 'runningInstances', { superProcessInstanceId: id })).data;
  expect([child.businessKey, await variablesOf(child.id)]).toEqual(['k1', { m: 2 }]);
  await expect(t.engine.instances.delete(operator, child.id, 'why')).rejects.toThrow(`Act on ${id}`);

  await t.complete(await t.taskAt(child.id, 'inner'), officer1, { answer: 42, own: true }, other);
  expect([await variablesOf(id), await t.openTasks(id)]).toEqual([{ n: 1, result: 42 }, ['after']]);
  expect(await t.rows('runningInstances', child.id)).toEqual([]);
  expect((await t.engine.auditTrail(auditor, child.id)).whole).toBe(true);
});

test('F15: a sub-process is interrupted on one node while a token reaches its join on another', async () => {
  const inner = subProcess(
    's',
    userTasks('a', 'b', 'c'),
    '<parallelGateway id="j"/>',
    'sIn -> a -> j',
    'sIn -> b -> j',
    'sIn -> c -> j',
  );
  const id = await t.run(inner, boundary('m', 's', event('message', 'stop')), 'start -> s');
  await t.complete(await t.taskAt(id, 'a'));
  const b = await t.taskAt(id, 'b');
  await Promise.allSettled([
    t.complete(b),
    other.events.deliver(operator, id, { kind: 'message', name: 'stop' }),
  ]);
  expect([await t.openTasks(id), await t.rows('runningInstances', id)]).toEqual([[], []]);
});

test('F16: two of three approve at once, on two nodes; it goes on once, and the third task is cancelled', async () => {
  const id = await t.run(
    many('vote', 3, false, 'nrOfCompletedInstances >= 2'),
    userTasks('after'),
    'start -> vote -> after',
  );
  const [first, second, third] = await t.rows('openTasks', id);
  await Promise.all([t.complete(first.id), t.complete(second.id, officer2, {}, other)]);
  expect(await t.openTasks(id)).toEqual(['after']);
  expect((await t.engine.get(auditor, 'historicTasks', third.id)).deleteReason).toContain('Enough');
  expect(await t.db.query('SELECT FROM inbox WHERE task_id = $1', [third.id])).toEqual([]);
});

test('a large instance writes only the tokens that change, and two nodes keep up with each other and with rollbacks', async () => {
  const inner = [multiInstance(40), userTasks('u'), serviceTask('w'), 'sIn -> u -> w'];
  const id = await t.run(subProcess('s', ...inner), userTasks('after'), 'start -> s -> after');
  const [first, ...rest] = await t.rows('openTasks', id);
  t.work.w = () => Promise.reject(new Error('out of order'));
  await expect(t.complete(first.id, officer1, { lost: true })).rejects.toThrow();
  t.work.w = ({ getVariable, setVariable }) => setVariable('count', (getVariable('count') ?? 0) + 1);
  await t.complete(first.id);
  expect((await t.db.query('SELECT FROM tokens WHERE root_id = $1 AND seq = 2', [id])).length).toBeLessThan(
    6,
  );

  await Promise.all(rest.map((task, n) => t.complete(task.id, officer1, {}, n % 2 ? other : t.engine)));
  expect(await variablesOf(id)).toEqual({ count: 40 });
  await t.complete(await t.taskAt(id, 'after'));
  expect(await t.db.query('SELECT FROM tokens WHERE root_id = $1', [id])).toEqual([]);
});

test('a suspended instance does nothing, and catches up when it is resumed', async () => {
  const waits = [
    boundary('t', 'a', timer('timeDuration', 'PT1H')),
    boundary('s', 'a', event('signal', 'news'), false),
  ];
  const id = await t.run(userTasks('a', 'told'), ...waits, 'start -> a', 's -> told');
  const [task, [job]] = [await t.taskAt(id, 'a'), await t.rows('timerJobs', id)];
  await expect(t.engine.instances.setSuspended(officer1, id, true)).rejects.toThrow('may suspend');
  await t.engine.instances.setSuspended(operator, id, true);
  await expect(t.engine.instances.setSuspended(operator, id, true)).rejects.toThrow('already suspended');
  await expect(t.complete(task, officer1, {}, other)).rejects.toThrow('suspended');
  await expect(t.engine.jobs.execute(operator, job.id)).rejects.toThrow('suspended');
  await t.engine.events.signal(operator, 'news');
  expect([await t.openTasks(id), await t.rows('timerJobs', id)]).toEqual([['a'], []]);
  expect(await t.rows('runningInstances', id)).toMatchObject([{ suspended: true }]);

  await other.instances.setSuspended(operator, id, false);
  expect([await t.openTasks(id), await t.rows('timerJobs', id)]).toEqual([['a', 'told'], [job]]);
});

let models = 0;
async function twoVersions(first, second) {
  const key = `changing${++models}`;
  const deploy = (parts) =>
    t.engine.deployments.deploy(modeller, key, [
      {
        name: 'a.bpmn',
        content: Buffer.from(
          diagram(key, ...parts).replace(`id="${key}"`, '$& flowable:candidateStarterGroups="modellers"'),
        ),
      },
    ]);
  await deploy(first);
  const id = await t.start(key);
  await deploy(second);
  const request = (mapping) => ({ to: { key }, mapping: new Map(Object.entries(mapping)) });
  return {
    id,
    validate: (mapping = {}) => t.engine.migrations.validate(operator, id, request(mapping)),
    migrate: (mapping = {}) => t.engine.migrations.migrate(operator, id, request(mapping)),
  };
}

test('migration keeps a task and its timer, drops the events that are gone, and waits for the new ones', async () => {
  const late = (on) => boundary('late', on, timer('timeDuration', 'PT1H'));
  const { id, validate, migrate } = await twoVersions(
    [userTasks('old'), late('old'), boundary('gone', 'old', timer('timeDuration', 'PT2H')), 'start -> old'],
    [
      userTasks('new', 'added'),
      late('new'),
      boundary('m', 'new', event('message', 'm')),
      'start -> new -> added',
    ],
  );
  const [task, [timerJob]] = [await t.taskAt(id, 'old'), await t.rows('timerJobs', id)];
  expect(await validate()).toEqual([expect.stringContaining('"old" is active')]);
  await expect(migrate({ old: 'typo' })).rejects.toThrow('"typo", which the new model lacks');

  await migrate({ old: 'new' });
  expect(await t.taskAt(id, 'new')).toBe(task);
  expect(await t.rows('timerJobs', id)).toMatchObject([
    { id: timerJob.id, dueDate: timerJob.dueDate, processDefinitionId: expect.stringContaining(':2:') },
  ]);
  expect(await t.rows('subscriptions', id)).toMatchObject([{ eventName: 'm' }]);
  await t.complete(task, officer1, {}, other);
  expect(await t.openTasks(id)).toEqual(['added']);
});

const flat = [userTasks('a'), 'start -> a'];
const nested = [subProcess('s', userTasks('a'), 'sIn -> a'), 'start -> s'];
test.each([
  ['into a sub-process', flat, nested, 1],
  ['out of one', nested, flat, 1],
  ['with its multi-instance', [many('a', 2), 'start -> a'], [many('a', 5), 'start -> a'], 2],
])('migration moves a task %s', async (_how, first, second, count) => {
  const { id, migrate } = await twoVersions(first, second);
  await migrate();
  expect(await t.openTasks(id)).toEqual(Array(count).fill('a'));
  for (const task of await t.rows('openTasks', id)) await t.complete(task.id);
  expect(await t.rows('runningInstances', id)).toEqual([]);
});

test('no mapping carries a guarded process past its approver', async () => {
  const parts = [
    userTasks('approve'),
    '<sendTask id="pay" countersign:saga="payment"/>',
    'start -> approve -> pay',
  ];
  const { migrate } = await twoVersions(parts, parts);
  await expect(migrate({ approve: 'pay' })).rejects.toThrow('with no mapping');
});
