import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  TestEngines,
  auditor,
  modeller,
  officer1,
  officer2,
  operator,
  person,
  serviceTask,
  supervisor,
} from '../testing/test-engines.js';

const { userTasks, event, diagram } = sketch;
let t;
beforeAll(async () => {
  t = await TestEngines.open();
});
afterAll(() => t.close());

const PAYS = [userTasks('last'), '<sendTask id="pay" countersign:saga="payment"/>', 'last -> pay'];
const calling = (key) => [`<callActivity id="k" calledElement="${key}"/>`, 'start -> k'];
const catching = (name) => `<intermediateCatchEvent id="c">${event('signal', name)}</intermediateCatchEvent>`;
const deploy = (key, ...parts) => {
  const xml = diagram(key, ...parts).replace(`id="${key}"`, '$& flowable:candidateStarterGroups="modellers"');
  return t.engine.deployments.deploy(modeller, key, [{ name: 'a.bpmn', content: Buffer.from(xml) }]);
};
const approve = (id, including) => t.engine.deployments.approve(supervisor, id, including);
const deployApproved = async (key, ...parts) => {
  await deploy(key, ...parts);
  await approve(await deploy(key, ...parts));
};

test('what a version calls, at any depth, is guarded while that version awaits approval', async () => {
  const inner = await deploy('inner', userTasks('honest'), 'start -> honest');
  const outer = await deploy('outer', ...calling('inner'));
  await deploy('payer', ...PAYS, 'start -> last');
  const pending = await deploy('payer', ...PAYS, ...calling('outer'), 'k -> last');
  await deploy('inner', userTasks('swapped'), 'start -> swapped');
  await expect(approve(pending, [outer])).rejects.toThrow(`only one person has seen: 'inner'`);
  await approve(pending, [inner, outer]);
  await t.start('payer');
  const { data } = await t.engine.list(auditor, 'openTasks', { processDefinitionKey: 'inner' });
  expect(data).toMatchObject([{ taskDefinitionKey: 'honest' }]);
});

test('a guarded model is refused if an expression chooses what it, or what it calls, calls', async () => {
  await expect(deploy('direct', ...PAYS, ...calling('${x}'), 'k -> last')).rejects.toThrow('must be a key');
  await deploy('chooser', ...calling('${x}'));
  await expect(deploy('indirect', ...PAYS, ...calling('chooser'), 'k -> last')).rejects.toThrow("'chooser'");
});

test('only the signal of an approved model moves a guarded instance', async () => {
  await deployApproved('waiter', ...PAYS, catching('hurry'), 'start -> c -> last');
  const id = await t.start('waiter');
  t.work.raise = (context) => context.raise('hurry');
  const raises = [...PAYS, serviceTask('raise'), 'start -> raise -> last'];
  await t.engine.events.signal(modeller, 'hurry');
  await t.run(serviceTask('raise'), 'start -> raise');
  await deploy('raiser', ...raises);
  await t.start('raiser');
  expect(await t.openTasks(id)).toEqual([]);

  await approve(await deploy('raiser', ...raises));
  await t.start('raiser');
  expect(await t.openTasks(id)).toEqual(['last']);
});

test('what listens to a guarded model fails in a job of its own, and the vote stands', async () => {
  await deployApproved(
    'voting',
    ...PAYS,
    userTasks('vote'),
    serviceTask('tell'),
    'start -> vote -> tell -> last',
  );
  t.work.tell = async (context) => {
    await context.raise('voted');
    await context.data.add('Vote', {});
  };
  t.work.bad = () => Promise.reject(new Error('out of order'));
  const onSignal = `<startEvent id="on">${event('signal', 'voted')}</startEvent>`;
  await t.deploy(onSignal, serviceTask('bad'), 'on -> bad');
  await t.deploy(onSignal, ...PAYS, serviceTask('bad'), 'on -> bad -> last');
  await t.deploy('<startEvent id="on" countersign:onData="Vote:add"/>', serviceTask('bad'), 'on -> bad');
  await t.run(catching('voted'), serviceTask('bad'), 'start -> c -> bad');

  const id = await t.start('voting');
  await t.complete(await t.taskAt(id, 'vote'));
  expect(await t.openTasks(id)).toEqual(['last']);
  const { data: jobs } = await t.engine.list(auditor, 'asyncJobs');
  expect(jobs).toHaveLength(4);
  for (const job of jobs)
    await expect(t.engine.jobs.execute(operator, job.id)).rejects.toThrow('out of order');
});

test('only an operator suspends or deletes a guarded instance', async () => {
  await deployApproved('lending', ...PAYS, 'start -> last');
  const id = await t.start('lending');
  const { instances } = t.engine;
  await expect(instances.setSuspended(modeller, id, true)).rejects.toThrow('Only operators');
  await expect(instances.delete(modeller, id, 'no')).rejects.toThrow('Only operators');
  await instances.setSuspended(operator, id, true);
  await instances.delete(operator, id, 'withdrawn');
  expect(await t.openTasks(id)).toEqual([]);
});

const approver = (id, differentFrom = '') =>
  `<userTask id="${id}" flowable:candidateGroups="compliance" countersign:differentFrom="${differentFrom}"/>`;

test.each([
  ['moved', [approver('check'), 'start -> first -> last -> check'], ['start -> check -> first -> last']],
  ['added', ['start -> first -> last'], ['start -> check -> first -> last']],
  ['looped', ['start -> first -> last'], ['start -> check -> first -> last', 'last -[again]-> check']],
])('no migration leaves an approver behind a guarded instance: %s', async (key, before, after) => {
  await deployApproved(key, ...PAYS, userTasks('first'), ...before);
  const id = await t.start(key);
  await t.complete(await t.taskAt(id, 'first'));
  await approve(await deploy(key, ...PAYS, userTasks('first', 'check'), ...after));
  await expect(t.engine.migrations.migrate(modeller, id, { to: { key } })).rejects.toThrow(
    'pass over "check"',
  );
});

test('a guarded instance migrates to meet a later approver, but not to forget who did a renamed task', async () => {
  const chain = (first, ...more) => [
    ...PAYS,
    userTasks(first, 'wait') + approver('second', first),
    [`start -> ${first} -> wait -> second`, ...more, 'last'].join(' -> '),
    `last -[again]-> ${first}`,
  ];
  await deployApproved('chain', ...chain('first'));
  const id = await t.start('chain');
  await t.complete(await t.taskAt(id, 'first'));
  const migrate = () => t.engine.migrations.migrate(modeller, id, { to: { key: 'chain' } });
  await approve(await deploy('chain', ...chain('renamed')));
  await expect(migrate()).rejects.toThrow('pass over "renamed"');
  await approve(await deploy('chain', userTasks('third'), ...chain('first', 'third')));
  await migrate();
  await t.complete(await t.taskAt(id, 'wait'));
  await expect(t.complete(await t.taskAt(id, 'second'))).rejects.toThrow('different person');
});

test('whoever started a process does not approve it in a process that it calls', async () => {
  const starter = person('starter', 'modellers', 'compliance');
  const called = await t.deploy(approver('approve', 'start'), 'start -> approve');
  const key = await t.deploy(
    userTasks('prepare') + `<callActivity id="k" calledElement="${called}"/>`,
    'start -> prepare -> k',
  );
  await t.complete(await t.taskAt(await t.start(key, {}, starter), 'prepare'));
  const { data } = await t.engine.list(auditor, 'openTasks', { processDefinitionKey: called });
  await expect(t.complete(data[0].id, starter)).rejects.toThrow('different person');
  await t.complete(data[0].id, supervisor);
});

test('a first version that pays says that its sagas await approval, until they do not', async () => {
  const [pays, plain] = [
    await deploy('first', ...PAYS, 'start -> last'),
    await deploy('plain', userTasks('a')),
  ];
  const shown = (id) => t.engine.get(modeller, 'deployments', id);
  expect(await shown(pays)).toMatchObject({ awaitingApproval: false, sagasAwaitApproval: true });
  expect(await shown(plain)).toMatchObject({ sagasAwaitApproval: false });
  await approve(pays);
  expect(await shown(pays)).toMatchObject({ sagasAwaitApproval: false });
});

describe('what a second person has approved', () => {
  const TERMS = { amount: '10.00', payee: { account: 'A' } };
  const REFUSAL = 'is already set';
  const worker = { caller: operator, workerId: 'one' };
  const external = (topic, out = '') =>
    `<serviceTask id="next" flowable:type="external-worker" flowable:topic="${topic}"><extensionElements>${out}</extensionElements></serviceTask>`;
  const variablesOf = async (id) =>
    Object.fromEntries((await t.engine.variables.list(auditor, id)).map(({ name, value }) => [name, value]));
  const jobOf = async (topic) =>
    (await t.engine.externalJobs.acquire(worker, { topic, lockMs: 60_000, count: 1 }))[0].id;

  /** An instance whose terms are approved, and whose token is at `next`. */
  async function approved(key, next) {
    await approve(
      await deploy(key, ...PAYS, approver('check', 'start'), next, 'start -> check -> next -> last'),
    );
    const id = await t.start(key, TERMS);
    await t.complete(await t.taskAt(id, 'check'), officer1, { decision: 'approve' });
    return id;
  }

  test('is not changed or hidden by a task with no form, which may still add to it', async () => {
    const id = await approved('formless', userTasks('next'));
    const task = await t.taskAt(id, 'next');
    for (const change of [
      { amount: '99.00' },
      { payee: { account: 'B' } },
      { amount: null },
      { decision: 'x' },
    ])
      await expect(t.complete(task, officer2, change)).rejects.toThrow(REFUSAL);
    const more = [{ name: 'amount', value: '99.00' }];
    for (const local of [true, false])
      await expect(
        t.engine.taskEdits.setVariables(officer2, task, more, { local, create: false }),
      ).rejects.toThrow(REFUSAL);
    await t.engine.tasks.act(officer2, task, { action: 'delegate', assignee: officer1.subject });
    await expect(t.engine.tasks.act(officer1, task, { action: 'resolve' }, more)).rejects.toThrow(REFUSAL);
    await t.engine.tasks.act(officer1, task, { action: 'resolve' });

    await t.complete(task, officer2, { ...TERMS, note: 'seen' });
    expect(await variablesOf(id)).toEqual({ ...TERMS, decision: 'approve', note: 'seen' });
    expect((await t.engine.auditTrail(auditor, id)).refusedAttempts).toHaveLength(7);
  });

  test('is not changed by a further approver, who gives a decision of their own', async () => {
    const id = await approved('twice', approver('next', 'check'));
    const task = await t.taskAt(id, 'next');
    await expect(t.complete(task, officer2, { amount: '99.00' })).rejects.toThrow(REFUSAL);
    await t.complete(task, officer2, { decision: 'reject' });
    expect(await variablesOf(id)).toEqual({ ...TERMS, decision: 'reject' });
  });

  test('is not changed from a called process that passes all its variables back', async () => {
    await approve(await deploy('helper', userTasks('help'), 'start -> help'));
    const out = '<extensionElements><camunda:out variables="all"/></extensionElements>';
    await approved('calling', `<callActivity id="next" calledElement="helper">${out}</callActivity>`);
    const { data } = await t.engine.list(auditor, 'openTasks', { processDefinitionKey: 'helper' });
    await expect(t.complete(data[0].id, officer2, { amount: '99.00' })).rejects.toThrow(REFUSAL);
  });

  test.each([
    ['bare', ''],
    ['all', '<flowable:externalWorkerOutParameter variables="all"/>'],
  ])('is not changed by a worker, with a result or an error: %s', async (topic, out) => {
    const id = await approved(`worked-${topic}`, external(topic, out));
    const job = await jobOf(topic);
    const finish = (name, code) =>
      t.engine.externalJobs.finish(worker, job, [{ name, value: '99.00' }], code);
    await expect(finish('amount')).rejects.toThrow(REFUSAL);
    await expect(finish('amount', 'failed')).rejects.toThrow(REFUSAL);
    await finish('score');
    expect(await variablesOf(id)).toMatchObject({ ...TERMS, score: '99.00' });
  });

  test('is changed where the approved model says so, by a form, an out parameter or an input and an output', async () => {
    const field = '<extensionElements><flowable:formProperty id="amount"/></extensionElements>';
    const filled = await approved(
      'with-form',
      `<userTask id="next" flowable:candidateGroups="compliance">${field}</userTask>`,
    );
    await t.complete(await t.taskAt(filled, 'next'), officer2, { amount: '9.00' });
    const out = '<flowable:externalWorkerOutParameter source="net" target="amount"/>';
    const mapped = await approved('with-out', external('net', out));
    await t.engine.externalJobs.finish(worker, await jobOf('net'), [{ name: 'net', value: '9.00' }]);
    const both = ['input', 'output'].map(
      (way) => `<camunda:${way}Parameter name="amount">\${amount}</camunda:${way}Parameter>`,
    );
    const passed = await approved(
      'with-io',
      external('io', `<camunda:inputOutput>${both.join('')}</camunda:inputOutput>`),
    );
    await t.engine.externalJobs.finish(worker, await jobOf('io'), [{ name: 'amount', value: '9.00' }]);
    for (const id of [filled, mapped, passed])
      expect(await variablesOf(id)).toMatchObject({ amount: '9.00' });
  });

  test('is no concern of a model that is not guarded', async () => {
    const id = await t.start(await t.deploy(userTasks('a', 'b'), 'start -> a -> b'), TERMS);
    await t.complete(await t.taskAt(id, 'a'), officer1, { amount: '99.00' });
    expect(await variablesOf(id)).toMatchObject({ amount: '99.00' });
  });
});

describe('who may not do an open task', () => {
  const excludedFrom = async (id) => (await t.rows('openTasks', id)).map((task) => task.excludedUsers);
  const toDo = async (who, cause) => (await t.engine.inbox.page(who, { cause })).total;

  test("is the new version's rule after a migration", async () => {
    const version = (differentFrom) => [
      ...PAYS,
      userTasks('first'),
      approver('second', differentFrom),
      'start -> first -> second -> last',
    ];
    await approve(await deploy('stricter', ...version('')));
    const id = await t.start('stricter');
    await t.complete(await t.taskAt(id, 'first'));
    const migrateTo = async (differentFrom) => {
      await approve(await deploy('stricter', ...version(differentFrom)));
      await t.engine.migrations.migrate(modeller, id, { to: { key: 'stricter' } });
    };
    await migrateTo('first');
    expect([await excludedFrom(id), await toDo(officer1, 'stricter')]).toEqual([[['officer-1']], 0]);
    await expect(t.complete(await t.taskAt(id, 'second'))).rejects.toThrow('different person');
    await migrateTo('');
    expect([await excludedFrom(id), await toDo(officer1, 'stricter')]).toEqual([[[]], 1]);
    await t.complete(await t.taskAt(id, 'second'));
  });

  test('still has the starter after a migration that renames the start event', async () => {
    const xml = diagram('restarted', approver('check', 'start'), 'start -> check');
    const put = (text) =>
      t.engine.deployments.deploy(modeller, 'a', [{ name: 'a.bpmn', content: Buffer.from(text) }]);
    await put(xml);
    const id = await t.start('restarted');
    await put(xml.replaceAll('"start"', '"begin"'));
    await t.engine.migrations.migrate(modeller, id, { to: { key: 'restarted' } });
    expect(await excludedFrom(id)).toEqual([['modeller']]);
  });

  test('grows as the tasks beside it are done', async () => {
    const votes = approver('vote', 'vote').replace('/>', `>${sketch.multiInstance(3)}</userTask>`);
    const key = await t.deploy(votes, 'start -> vote');
    const id = await t.start(key);
    await t.complete(await t.taskAt(id, 'vote'));
    expect(await excludedFrom(id)).toEqual([['officer-1'], ['officer-1']]);
    expect([await toDo(officer1, key), await toDo(officer2, key)]).toEqual([0, 2]);
  });
});
