import { sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { startTestService } from './testing/test-service.js';

const { diagram, multiInstance, timer, userTasks } = sketch;
let service;
let review;
beforeAll(async () => {
  service = await startTestService();
  await deploy('plain', userTasks('first', 'second'), 'start -> first -> second');
  const value = {
    model: 'risk-review',
    factsJson: '{"cause":"risk-referral"}',
    initiator: 'client',
    requiredPeople: 1,
    outcomes: ['approve', 'reject'],
    dueAt: new Date(Date.now() + 3_600_000),
    arbiterGroup: '',
  };
  await service.fromSaga({
    correlationId: 'pay-1',
    step: 'risk-referral',
    body: { $case: 'processRequested', value },
  });
  await eventually(async () => {
    [review] = await found('tasks', { processInstanceBusinessKey: 'pay-1' }, 'operator');
    expect(review).toBeDefined();
  });
});
afterAll(() => service.close());

const call = (route, body, user = 'modeller') => service.call(user, route, body);
const statusOf = async (...args) => (await call(...args)).status;
const list = (values, scope) => Object.entries(values).map(([name, value]) => ({ name, value, scope }));

async function found(what, filters, user) {
  const { status, body } = await call(`POST query/${what}`, filters, user);
  expect([status, body.exception]).toEqual([200, undefined]);
  return body.data;
}

async function deploy(key, ...parts) {
  const form = new FormData();
  form.append('file', new Blob([diagram(key, ...parts)]), `${key}.bpmn`);
  expect(await statusOf('POST repository/deployments', form)).toBe(201);
}

async function start(processDefinitionKey, variables = [], businessKey = null) {
  const { id } = (
    await call('POST runtime/process-instances', { processDefinitionKey, variables, businessKey })
  ).body;
  const [task] = await found('tasks', { processInstanceId: id });
  return { id, task };
}

describe('variables', () => {
  test('a start is taken as a Java client writes it', async () => {
    const send = (value, tenantId = null) =>
      call('POST runtime/process-instances', {
        processDefinitionKey: 'plain',
        variables: [{ name: 'at', type: 'date', value }],
        returnVariables: true,
        tenantId,
        startFormVariables: null,
      });
    const { body } = await send('2041-01-01T10:00:00.000+0130');
    expect(body.variables).toMatchObject([{ type: 'date', value: '2041-01-01T08:30:00.000Z' }]);
    expect(await statusOf(`DELETE runtime/process-instances/${body.id}`)).toBe(204);
    expect((await send('2041-02-30T10:00:00+0000')).status).toBe(400);
    expect((await send('2041-01-01', 'another bank')).status).toBe(400);
  });

  test("an instance's are created, updated and removed", async () => {
    const path = `runtime/process-instances/${(await start('plain')).id}/variables`;
    expect(await call(`POST ${path}`, list({ a: 1, b: 2 }))).toMatchObject({
      status: 201,
      body: [{ name: 'a', type: 'integer' }, { name: 'b' }],
    });
    expect(await statusOf(`POST ${path}`, list({ c: 3, a: 9 }))).toBe(409);
    expect(await statusOf(`POST ${path}`, [])).toBe(400);
    expect(await call(`PUT ${path}/a`, { name: 'a', value: 'x' })).toMatchObject({
      status: 200,
      body: { value: 'x' },
    });
    expect(await statusOf(`PUT ${path}/a`, { name: 'b', value: 0 })).toBe(400);
    expect(await statusOf(`PUT ${path}/c`, { name: 'c', value: 0 })).toBe(404);
    expect([await statusOf(`DELETE ${path}/b`), await statusOf(`DELETE ${path}/b`)]).toEqual([204, 404]);
    expect((await call(`GET ${path}`)).body).toEqual([
      { name: 'a', type: 'string', value: 'x', scope: 'local' },
    ]);
    expect(await statusOf(`DELETE ${path}`)).toBe(204);
    expect((await call(`GET ${path}`)).body).toEqual([]);
  });

  test("an execution's own hide those around it, which are reached as global", async () => {
    const { id, task } = await start('plain', list({ a: 'outer' }));
    const path = `runtime/executions/${task.executionId}/variables`;
    expect(await statusOf(`POST ${path}`, list({ a: 'inner' }))).toBe(201);
    expect(await statusOf(`PUT ${path}`, list({ a: 'changed', b: 1 }, 'global'))).toBe(201);
    expect(await statusOf(`PUT ${path}`, [...list({ a: 1 }), ...list({ b: 1 }, 'global')])).toBe(400);
    expect((await call(`GET ${path}/a`)).body).toMatchObject({ value: 'inner', scope: 'local' });
    expect((await call(`GET ${path}/a?scope=global`)).body.value).toBe('changed');
    expect(await statusOf(`DELETE ${path}/b`)).toBe(404);
    expect(await statusOf(`DELETE ${path}/a?scope=global`)).toBe(204);
    expect((await call(`GET ${path}/a`)).body.value).toBe('inner');
    const [instance] = await found('process-instances', { id, includeProcessVariables: true });
    expect(instance.variables).toMatchObject([{ name: 'b', value: 1 }]);
  });

  test("nobody changes a review's, and only those who see it learn that it is there", async () => {
    const decision = { name: 'decision', value: 'approve' };
    for (const owner of [
      `process-instances/${review.processInstanceId}`,
      `executions/${review.executionId}`,
    ]) {
      const path = `runtime/${owner}/variables`;
      const changes = [
        [`POST ${path}`, [decision]],
        [`PUT ${path}`, [decision]],
        [`PUT ${path}/decision`, decision],
        [`DELETE ${path}/cause?scope=global`],
        [`DELETE ${path}`],
      ];
      for (const [route, body] of changes) {
        const statuses = ['operator', 'officer-1', 'auditor', 'modeller'].map((user) =>
          statusOf(route, body, user),
        );
        expect(await Promise.all(statuses)).toEqual([403, 403, 403, 404]);
      }
      expect(await statusOf(`GET ${path}`)).toBe(404);
    }
  });
});

describe('queries by variable', () => {
  beforeAll(async () => {
    await deploy('priced', userTasks('check'), 'start -> check');
    const due = (value) => ({ name: 'due', type: 'date', value });
    await start('priced', [...list({ n: 9, who: 'Anna', ok: true }), due('2027-01-01')], 'a');
    await start('priced', [...list({ n: 10.5, who: 'bo\\b', ok: false }), due('2027-03-01')], 'b');
    await start('priced', list({ n: 'many', who: null, due: 'soon' }), 'c');
  });

  test.each([
    ['n', 'equals', 9, 'a'],
    ['n', 'equals', '9', ''],
    ['n', 'notEquals', 9, 'b'],
    ['n', 'greaterThan', 9, 'b'],
    ['n', 'greaterThanOrEquals', 9, 'ab'],
    ['n', 'lessThan', 10.5, 'a'],
    ['n', 'lessThanOrEquals', 10.5, 'ab'],
    ['ok', 'equals', false, 'b'],
    ['who', 'equalsIgnoreCase', 'ANNA', 'a'],
    ['who', 'notEqualsIgnoreCase', 'ANNA', 'b'],
    ['who', 'like', 'an%', ''],
    ['who', 'like', '%\\_', 'b'],
    ['who', 'likeIgnoreCase', 'an%', 'a'],
    [undefined, 'equals', 'many', 'c'],
  ])('%s %s %j', async (name, operation, value, expected) => {
    const variables = [{ name, operation, value }];
    const instances = await found('process-instances', { processDefinitionKey: 'priced', variables });
    expect(instances.map(({ businessKey }) => businessKey).join('')).toBe(expected);
    const inbox = { candidateGroupIn: ['nobody', 'compliance'], processDefinitionKey: 'priced' };
    const tasks = await found('tasks', { ...inbox, processInstanceVariables: variables });
    expect(tasks.map((task) => task.processInstanceBusinessKey).join('')).toBe(expected);
  });

  test('dates compare as instants, and every condition must hold', async () => {
    const late = { name: 'due', type: 'date', operation: 'greaterThan', value: '2027-01-01T02:00:00+02:00' };
    expect(await found('historic-process-instances', { variables: [late] })).toMatchObject([
      { businessKey: 'b' },
    ]);
    expect(await found('historic-task-instances', { processVariables: [late] })).toHaveLength(1);
    expect(await found('executions', { activityId: 'check', processInstanceVariables: [late] })).toHaveLength(
      1,
    );
    expect(
      await found('process-instances', { variables: [late, { operation: 'equals', value: 9 }] }),
    ).toEqual([]);
  });

  test.each([
    { name: 'n', value: 1 },
    { name: 'n', operation: 'equals' },
    { operation: 'like', value: 'a' },
    { name: 'n', operation: 'like', value: 1 },
    { name: 'n', operation: 'lessThan', value: true },
    { name: 'n', operation: 'equals', value: 'soon', type: 'date' },
    { name: 'n', operation: 'equals', value: '\0' },
  ])('%j is refused', async (condition) => {
    expect(await statusOf('POST query/process-instances', { variables: [condition] })).toBe(400);
  });

  test('no filter finds a review for somebody who may not see it', async () => {
    const cause = [{ name: 'cause', operation: 'equals', value: 'risk-referral' }];
    for (const [what, filters] of [
      ['process-instances', { variables: cause }],
      ['tasks', { processInstanceVariables: cause, candidateGroupIn: ['compliance'] }],
      ['tasks', { executionId: review.executionId, includeTaskLocalVariables: true }],
      ['activity-instances', { executionId: review.executionId }],
    ]) {
      expect(await found(what, filters, 'officer-1')).toHaveLength(1);
      expect((await call(`POST query/${what}`, { ...filters, size: 0 })).body.total).toBe(0);
    }
  });

  test.each([2, 300])("a task's own are found and listed among %i tasks", async (count) => {
    const each = `<userTask id="each" flowable:candidateGroups="compliance">${multiInstance(count)}</userTask>`;
    await deploy('many', each, 'start -> each');
    const { id } = await start('many', list({ shared: true }));
    const taskVariables = [{ name: 'loopCounter', operation: 'equals', value: 1 }];
    const includes = { includeTaskLocalVariables: true, includeProcessVariables: true };
    expect(await found('tasks', { processInstanceId: id, taskVariables, ...includes })).toMatchObject([
      {
        variables: [
          { name: 'shared', scope: 'global' },
          { name: 'loopCounter', value: 1, scope: 'local' },
        ],
      },
    ]);
  });
});

test('tasks and instances are found by who is involved', async () => {
  const { id, task } = await start('plain');
  await call(`POST runtime/tasks/${task.id}`, { action: 'claim' }, 'officer-2');
  expect(await found('tasks', { involvedUser: 'officer-2', withoutTenantId: true })).toMatchObject([
    { id: task.id },
  ]);
  expect(await found('tasks', { assigneeLike: '%-2', taskDefinitionKeyLike: 'fir%' })).toMatchObject([
    { id: task.id },
  ]);
  expect(await found('process-instances', { involvedUser: 'officer-2' })).toMatchObject([{ id }]);
  expect(await found('process-instances', { involvedUser: 'officer-2' }, 'client-2')).toEqual([]);
});

test('activity instances are listed until their process ends', async () => {
  const { id } = await start('plain');
  const activities = async () =>
    (await call(`GET runtime/activity-instances?processInstanceId=${id}`)).body.data;
  expect(await activities()).toMatchObject([{ activityId: 'start' }, { activityId: 'first', endTime: null }]);
  await call(`DELETE runtime/process-instances/${id}`);
  expect(await activities()).toEqual([]);
});

test("a job's failure is given as text", async () => {
  const script =
    '<scriptTask id="s" scriptFormat="javascript"><script>throw new Error("out of order");</script></scriptTask>';
  const wait = `<intermediateCatchEvent id="wait">${timer('timeDuration', 'P1D')}</intermediateCatchEvent>`;
  await deploy('failing', wait, script, 'start -> wait -> s');
  const { id } = await start('failing');
  const jobs = async (filter) =>
    (await call(`GET management/timer-jobs?processInstanceId=${id}&${filter}=true`)).body.data;
  expect(await jobs('messagesOnly')).toEqual([]);
  const path = `management/timer-jobs/${(await jobs('timersOnly'))[0].id}`;
  expect(await statusOf(`GET ${path}/exception-stacktrace`)).toBe(404);
  await call(`POST ${path}`, { action: 'execute' }, 'operator');
  expect(await call(`GET ${path}/exception-stacktrace`)).toEqual({
    status: 200,
    body: expect.stringContaining('out of order'),
  });
  expect(await statusOf(`GET ${path}/exception-stacktrace`, undefined, 'client')).toBe(404);
});
