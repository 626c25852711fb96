import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import {
  TestEngines,
  auditor,
  gate,
  modeller,
  officer1,
  operator,
  serviceTask,
} from '../testing/test-engines.js';

const { userTasks, event, boundary, subProcess, anotherProcess } = sketch;
let t, other;
let type = 'Note0';
beforeAll(async () => {
  t = await TestEngines.open();
  other = (await t.addNode()).engine;
});
beforeEach(() => {
  t.work = {};
  type = `Note${Number(type.slice(4)) + 1}`;
});
afterAll(() => t.close());

const script = (id, source, attributes = '') =>
  `<scriptTask id="${id}" scriptFormat="javascript" ${attributes}><script><![CDATA[${source}]]></script></scriptTask>`;
const adds = (n, to = type) => `data.add('${to}', { n: ${n} });`;
const THROWS = 'throw new Error("out of order");';
const OPTIONAL = 'countersign:optional="true"';
const written = async (of = type) =>
  (await t.db.query('SELECT value FROM records WHERE type = $1', [of])).map(({ value }) => value.n).sort();
const instancesOf = async (key) =>
  (await t.engine.list(auditor, 'historicInstances', { processDefinitionKey: key })).data;

async function deployPerActivity(key, ...parts) {
  const xml = sketch.diagram(key, ...parts).replace(`id="${key}"`, '$& countersign:transaction="activity"');
  await t.engine.deployments.deploy(modeller, key, [{ name: 'a.bpmn', content: Buffer.from(xml) }]);
  return key;
}

async function retry(instanceId) {
  const [{ id }] = await t.rows('deadLetterJobs', instanceId);
  await t.engine.jobs.release(operator, id);
  await t.engine.jobs.execute(operator, id);
}

test('T8, T10: when a script throws, nothing that it or an earlier script wrote remains', async () => {
  await expect(
    t.run(script('a', adds(1)), script('b', adds(2) + adds(3) + THROWS), 'start -> a -> b'),
  ).rejects.toThrow('out of order');
  expect(await written()).toEqual([]);
});

test('T9: what came before a commit stays, and only an operator runs the script again, from its start', async () => {
  const source = `${adds(2)} execution.setVariable('kept', 1); ctx.commit(); ${adds(3)} execution.setVariable('lost', 1); if (!mended) ${THROWS}`;
  const key = await t.deploy(
    script('a', adds(1)),
    script('b', source),
    '<task id="x"/><task id="y"/>',
    userTasks('beside', 'after'),
    'start -> a -> b -> after',
    'start -> x -> y -> beside',
  );
  const { instanceId, message } = await t.start(key, { mended: false }).catch((error) => error);
  expect(message).toContain('out of order');
  expect(await written()).toEqual([1, 2]);
  expect((await t.rows('historicVariables', instanceId)).map(({ variable }) => variable.name)).toEqual([
    'kept',
    'mended',
  ]);
  expect(await t.rows('deadLetterJobs', instanceId)).toMatchObject([
    { elementId: 'b', exceptionMessage: message },
  ]);

  await expect(retry(instanceId)).rejects.toThrow('out of order');
  expect([
    (await t.rows('timerJobs', instanceId)).length,
    (await t.rows('deadLetterJobs', instanceId)).length,
  ]).toEqual([0, 1]);
  await t.engine.variables.set(operator, instanceId, [{ name: 'mended', value: true }]);
  await retry(instanceId);
  expect(await written()).toEqual([1, 2, 2, 2, 3]);
  expect(await t.openTasks(instanceId)).toEqual(['after', 'beside']);
  expect(await t.rows('deadLetterJobs', instanceId)).toEqual([]);
  expect((await t.engine.auditTrail(auditor, instanceId)).whole).toBe(true);
});

test('other branches go on when a task that failed after its commit is interrupted', async () => {
  const key = await t.deploy(
    script('s', `ctx.commit(); ${THROWS}`),
    boundary('m', 's', event('message', 'drop')),
    '<task id="x"/>',
    userTasks('beside'),
    'start -> s',
    'start -> x -> beside',
  );
  const { instanceId } = await t.start(key).catch((error) => error);
  await t.engine.events.deliver(operator, instanceId, { kind: 'message', name: 'drop' });
  expect([await t.openTasks(instanceId), await t.rows('deadLetterJobs', instanceId)]).toEqual([
    ['beside'],
    [],
  ]);
});

test('a flow takes a condition in JavaScript', async () => {
  const flow = (to, test) =>
    `<sequenceFlow sourceRef="start" targetRef="${to}"><conditionExpression language="javascript">${test}</conditionExpression></sequenceFlow>`;
  const key = await t.deploy(userTasks('a', 'b'), flow('a', 'n === 1'), flow('b', 'n === 2'));
  expect(await t.openTasks(await t.start(key, { n: 2 }))).toEqual(['b']);
});

test('a command that waited for the lock gets in at a commit, and neither loses its work', async () => {
  const id = await t.run(
    userTasks('a', 'b', 'c'),
    serviceTask('s'),
    '<parallelGateway id="j"/>',
    'start -> a -> s -> j -> c',
    'start -> b -> j',
  );
  const [a, b] = [await t.taskAt(id, 'a'), await t.taskAt(id, 'b')];
  let second;
  t.work.s = async ({ commit }) => {
    second = t.complete(b, officer1, { b: 1 }, other);
    const blocked =
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    while ((await t.db.query(blocked)).length === 0);
    await commit();
  };
  await t.complete(a, officer1, { a: 1 });
  await second;
  expect(await t.openTasks(id)).toEqual(['c']);
  expect(await t.rows('historicVariables', id)).toHaveLength(2);
  expect((await t.engine.auditTrail(auditor, id)).whole).toBe(true);
});

test.each([
  ['script', () => script('b', adds(2) + THROWS, OPTIONAL), [1, 3]],
  [
    'script that commits first',
    () => script('b', `${adds(2)} ctx.commit(); ${adds(4)} ${THROWS}`, OPTIONAL),
    [1, 2, 3],
  ],
  [
    'sub-process',
    () =>
      subProcess(
        'b',
        userTasks('u'),
        script('x', adds(2)),
        script('y', THROWS),
        'bIn -> x -> y',
        'bIn -> u',
      ).replace('id="b"', `$& ${OPTIONAL}`),
    [1, 3],
  ],
])('T11: an optional %s loses only its own work', async (_what, optional, expected) => {
  const id = await t.run(script('a', adds(1)), optional(), script('c', adds(3)), 'start -> a -> b -> c');
  expect(await written()).toEqual(expected);
  expect(await t.rows('runningInstances', id)).toEqual([]);
  expect(await t.rows('historicTasks', id)).toEqual([]);
  expect(await t.rows('deadLetterJobs', id)).toEqual([]);
});

test('T12: each activity commits alone, and a called segment that fails leaves nothing but a dead letter', async () => {
  const keys = [];
  t.work.pay = ({ idempotencyKey }) => {
    if (keys.push(idempotencyKey) === 1) throw new Error('out of order');
  };
  const called = await t.deploy(script('w', adds(2)), serviceTask('pay'), 'start -> w -> pay');
  const key = await deployPerActivity(
    'alone',
    script('a', adds(1)),
    `<callActivity id="call" calledElement="${called}"/>`,
    script('c', adds(3)),
    'start -> a -> call -> c',
  );
  const { instanceId } = await t.start(key).catch((error) => error);
  expect([await written(), await instancesOf(called)]).toEqual([[1], []]);
  expect(await t.rows('deadLetterJobs', instanceId)).toMatchObject([{ elementId: 'call' }]);

  await retry(instanceId);
  expect(await written()).toEqual([1, 2, 3]);
  expect(await instancesOf(called)).toMatchObject([
    { superProcessInstanceId: instanceId, endTime: expect.any(Date) },
  ]);
  expect(keys[1]).toBe(keys[0]);
});

test('in such a process an activity stays done when the gateway after it fails', async () => {
  const key = await deployPerActivity(
    'gated',
    script('a', adds(1)),
    '<exclusiveGateway id="g"/><task id="b"/>',
    'start -> a -> g -[go]-> b',
  );
  const { instanceId } = await t.start(key).catch((error) => error);
  await t.engine.variables.set(operator, instanceId, [{ name: 'go', value: true }]);
  await retry(instanceId);
  expect([await written(), await t.rows('runningInstances', instanceId)]).toEqual([[1], []]);
});

const TRIGGERS = [
  ['a write', (more) => `<startEvent id="on" countersign:onData="${type}:add" ${more}/>`, () => adds(1)],
  [
    'an event',
    (more) => `<startEvent id="on" ${more}>${event('signal', type)}</startEvent>`,
    () => `${adds(1)} ctx.raise('${type}', { record: { n: 1 } });`,
  ],
];

test.each(TRIGGERS)(
  'T13: %s and the process that it triggers commit or roll back together',
  async (_what, start, source) => {
    const triggered = await t.deploy(
      start(''),
      script('s', adds('record.n + 1', `${type}b`)),
      serviceTask('last'),
      'on -> s -> last',
    );
    t.work.last = () => Promise.reject(new Error('out of order'));
    await expect(t.run(script('a', source()), 'start -> a')).rejects.toThrow('out of order');
    await t.run(script('a', source(), OPTIONAL), 'start -> a');
    expect([await written(), await written(`${type}b`), await instancesOf(triggered)]).toEqual([[], [], []]);

    t.work = {};
    await t.run(script('a', `${source()} ctx.commit();`), 'start -> a');
    expect([await written(), await written(`${type}b`)]).toEqual([[1], [2]]);
  },
);

test.each(TRIGGERS)(
  'T14, T15: after %s, an async process fails on its own, and exists only if the writer commits',
  async (_what, start, source) => {
    const triggered = await t.deploy(
      start('flowable:async="true"'),
      script('s', adds(2, `${type}b`) + THROWS),
      'on -> s',
    );
    await expect(t.run(script('a', source()), script('b', THROWS), 'start -> a -> b')).rejects.toThrow();
    await t.run(script('a', source()), 'start -> a');
    const [instance, another] = await instancesOf(triggered);
    const [job] = await t.rows('asyncJobs', instance.id);
    await expect(t.engine.jobs.execute(operator, job.id)).rejects.toThrow('out of order');
    expect([await written(), await written(`${type}b`), another]).toEqual([[1], [], undefined]);
  },
);

test('a triggered process cannot commit the transaction that it shares', async () => {
  await t.deploy(TRIGGERS[0][1](''), script('s', 'ctx.commit();'), 'on -> s');
  await expect(t.run(script('a', adds(1)), 'start -> a')).rejects.toThrow('cannot commit');
  expect(await written()).toEqual([]);
});

test('T19: a BPMN error that is caught rolls nothing back', async () => {
  const source = `${adds(1)} execution.setVariable('why', 'funds'); throw new BpmnError('declined');`;
  const id = await t.run(
    script('a', source),
    boundary('b', 'a', event('error', 'declined')),
    userTasks('yes', 'no'),
    'start -> a -> yes',
    'b -> no',
  );
  expect([await written(), await t.openTasks(id)]).toEqual([[1], ['no']]);
  expect(await t.rows('historicVariables', id)).toMatchObject([{ variable: { value: 'funds' } }]);
});

test('T21: a loop with no wait, a process that calls itself, and triggers that fire each other are stopped', async () => {
  await expect(
    t.run(script('w', adds(1)), '<task id="a"/><task id="b"/>', 'start -> w -> a -> b -> a'),
  ).rejects.toThrow('10000 steps');
  const call = '<callActivity id="c" calledElement="self"/>';
  await expect(t.run(call, 'start -> c', anotherProcess('self'), call, 'start -> c')).rejects.toThrow(
    'nest 32 deep',
  );
  const echo = await t.deploy(TRIGGERS[0][1](''), script('s', adds(2)), 'on -> s');
  await expect(t.run(script('a', adds(1)), 'start -> a')).rejects.toThrow('20 deep');
  expect([await written(), await instancesOf(echo)]).toEqual([[], []]);
});

test('T21: async triggers that fire each other stop at the same bound', async () => {
  const echo = await t.deploy(TRIGGERS[0][1]('flowable:async="true"'), script('s', adds(2)), 'on -> s');
  await t.run(script('a', adds(1)), 'start -> a');
  const runAll = async () => {
    for (;;) {
      const [job] = (await t.engine.list(auditor, 'asyncJobs', { processDefinitionKey: echo })).data;
      await t.engine.jobs.execute(operator, job.id);
    }
  };
  await expect(runAll()).rejects.toThrow('20 deep');
  expect(await written()).toHaveLength(20);
});

test("a job's handler holds no lock until it asks for data, and is called once", async () => {
  const id = await t.run(
    serviceTask('s', 'flowable:async="true"'),
    userTasks('beside', 'after'),
    'start -> s -> after',
    'start -> beside',
  );
  const [entered, release] = [gate(), gate()];
  t.work.s = async ({ data }) => {
    entered.open();
    await release.opened;
    await data.add(type, { n: 1 });
  };
  const running = t.engine.jobs.execute(operator, (await t.rows('asyncJobs', id))[0].id);
  await entered.opened;
  await t.complete(await t.taskAt(id, 'beside'));
  release.open();
  await running;
  expect([await written(), await t.openTasks(id)]).toEqual([[1], ['after']]);
});
