import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import {
  TestEngines,
  auditor,
  modeller,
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
