import { get as httpGet } from 'node:http';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { startTestService } from './testing/test-service.js';

let service;
beforeAll(async () => {
  service = await startTestService();
});
afterAll(() => service.close());

const call = (...args) => service.call(...args);
const get = async (user, path) => (await call(user, `GET ${path}`)).body;
const list = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));

/** As Flowable's designer writes them: no `outgoing`, and the default namespace. */
const model = (key, body) => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn">
  <process id="${key}" name="Expense">
    <startEvent id="start"/><sequenceFlow id="f1" sourceRef="start" targetRef="approve"/>
    <userTask id="approve" name="Approve" flowable:candidateGroups="compliance"/>
    ${body}
  </process>
</definitions>`;

function deploy(files, user = 'modeller') {
  const form = new FormData();
  for (const [name, content] of Object.entries(files)) form.append('file', new Blob([content]), name);
  return call(user, 'POST repository/deployments', form);
}

async function start(key, body = {}) {
  const started = await call('modeller', 'POST runtime/process-instances', {
    processDefinitionKey: key,
    ...body,
  });
  expect(started.status).toBe(201);
  const { data } = await get('officer-1', `runtime/tasks?processInstanceId=${started.body.id}`);
  return { ...started.body, task: data[0] };
}

const requested = (correlationId, model = 'sanctions-review') => ({
  correlationId,
  step: 'sanctions-hit:1',
  body: {
    $case: 'processRequested',
    value: {
      model,
      factsJson: '{"cause":"sanctions-hit","payment":{"amount":{"value":"12.50","currency":"EUR"}}}',
      initiator: 'client',
      requiredPeople: 2,
      outcomes: ['approve', 'reject', 'block'],
      dueAt: new Date(Date.now() + 3_600_000),
      arbiterGroup: 'compliance-supervisors',
    },
  },
});

describe('a client written for Flowable', () => {
  beforeAll(() => deploy({ 'expense.bpmn20.xml': model('expense', '') }));

  test('deploys, and reads the model back as it was sent', async () => {
    const xml = `\uFEFF${model('travel', '').replaceAll('\n', '\r\n')}`;
    const { status, body } = await deploy({ 'travel.bpmn20.xml': xml });
    expect([status, body]).toMatchObject([201, { name: 'travel', awaitingApproval: false }]);

    const page = await get('modeller', 'repository/process-definitions?key=travel&latest=true');
    expect(page).toMatchObject({
      total: 1,
      start: 0,
      size: 1,
      order: 'asc',
      data: [{ version: 1, deploymentId: body.id }],
    });
    expect(await get('auditor', `repository/process-definitions/${page.data[0].id}/resourcedata`)).toBe(
      xml.slice(1),
    );
    expect(await get('auditor', `repository/deployments/${body.id}/resources`)).toMatchObject([
      { id: 'travel.bpmn20.xml' },
    ]);

    const { id } = await start('travel');
    expect((await call('modeller', `DELETE repository/deployments/${body.id}`)).status).toBe(409);
    expect((await call('modeller', `DELETE repository/deployments/${body.id}?cascade=true`)).status).toBe(
      204,
    );
    expect((await call('modeller', `GET runtime/process-instances/${id}`)).status).toBe(404);
    expect((await get('modeller', 'repository/process-definitions?key=travel')).total).toBe(0);
  });

  test('starts, finds, claims and completes, and history has it all', async () => {
    const variables = [
      { name: 'days', value: 3, type: 'long' },
      { name: 'from', value: '2030-01-01T01:00:00+01:00', type: 'date' },
    ];
    const { id, task } = await start('expense', { businessKey: 'trip-1', variables });
    const found = await call('officer-1', 'POST query/tasks', {
      candidateGroups: ['compliance'],
      processInstanceBusinessKey: 'trip-1',
      includeProcessVariables: true,
    });
    expect(found.body.data).toMatchObject([{ id: task.id, name: 'Approve', assignee: null, priority: 50 }]);
    expect(found.body.data[0].variables).toEqual([
      { name: 'days', value: 3, type: 'long', scope: 'global' },
      { name: 'from', value: '2030-01-01T00:00:00.000Z', type: 'date', scope: 'global' },
    ]);

    const { url, processDefinitionUrl } = found.body.data[0];
    expect([(await get('officer-1', url)).id, (await get('officer-1', processDefinitionUrl)).key]).toEqual([
      task.id,
      'expense',
    ]);

    const act = (user, body) => call(user, `POST runtime/tasks/${task.id}`, body);
    expect(await act('officer-1', { action: 'claim', assignee: 'officer-1' })).toEqual({
      status: 200,
      body: '',
    });
    expect(await act('officer-2', { action: 'claim' })).toEqual({
      status: 409,
      body: { message: 'Conflict', exception: 'officer-1 has this task.', code: 'taken' },
    });
    expect(await get('officer-2', `runtime/tasks/${task.id}`)).toMatchObject({
      mayAct: false,
      whyNot: { code: 'taken' },
    });
    expect(await get('officer-1', `runtime/tasks/${task.id}/identitylinks`)).toEqual([
      { type: 'assignee', user: 'officer-1', group: null },
      { type: 'candidate', user: null, group: 'compliance' },
    ]);
    expect((await act('officer-1', { action: 'complete', variables: list({ ok: true }) })).status).toBe(200);
    expect(await act('officer-1', { action: 'complete' })).toMatchObject({
      status: 404,
      body: { code: 'task-closed' },
    });

    const history = (kind) => get('modeller', `history/historic-${kind}-instances?processInstanceId=${id}`);
    expect((await history('process')).data).toMatchObject([
      {
        businessKey: 'trip-1',
        startUserId: 'modeller',
        endActivityId: 'approve',
        durationInMillis: expect.any(Number),
      },
    ]);
    expect((await history('task')).data).toMatchObject([
      { assignee: 'officer-1', endTime: expect.any(String) },
    ]);
    expect((await history('activity')).data).toMatchObject([
      { activityId: 'start', activityType: 'startEvent' },
      { activityId: 'approve', taskId: task.id, assignee: 'officer-1' },
    ]);
    expect((await history('variable')).data.map(({ variable }) => variable.type)).toEqual([
      'long',
      'date',
      'boolean',
    ]);
    expect(await get('auditor', `history/historic-process-instances/${id}/audit`)).toMatchObject({
      whole: true,
      entries: [{ actor: 'modeller' }, { actor: 'officer-1' }, { actor: 'officer-1' }],
      refusedAttempts: [{ actor: 'officer-1' }, { actor: 'officer-2' }],
    });
  });

  test('sets variables, and an operator fires a timer', async () => {
    const timer = `<boundaryEvent id="late" attachedToRef="approve">
      <timerEventDefinition><timeDuration>P1D</timeDuration></timerEventDefinition></boundaryEvent>`;
    await deploy({ 'timed.bpmn': model('timed', timer) });
    const { id } = await start('timed');
    expect(
      (await call('modeller', `PUT runtime/process-instances/${id}/variables`, list({ n: 1 }))).status,
    ).toBe(201);
    expect(await get('modeller', `runtime/process-instances/${id}/variables/n`)).toMatchObject({
      value: 1,
      type: 'integer',
    });

    const [job] = (await get('operator', `management/timer-jobs?processInstanceId=${id}`)).data;
    expect((await call('modeller', `POST management/timer-jobs/${job.id}`, { action: 'move' })).status).toBe(
      403,
    );
    expect(
      (await call('operator', `POST management/timer-jobs/${job.id}`, { action: 'execute' })).status,
    ).toBe(204);
    expect(await get('operator', `history/historic-process-instances/${id}`)).toMatchObject({
      endActivityId: 'late',
    });
  });

  test('is told what the engine cannot run, with the element and its line', async () => {
    const { status, body } = await deploy({ 'odd.bpmn': model('odd', '<complexGateway id="vote"/>') });
    expect(status).toBe(400);
    expect(body.exception).toBe('odd.bpmn: line 6, "vote": The engine cannot run <complexGateway> here.');
  });

  test('is told why a completion was rolled back', async () => {
    const flow = `<sequenceFlow id="f2" sourceRef="approve" targetRef="end">
      <conditionExpression>\${approved}</conditionExpression></sequenceFlow><endEvent id="end"/>`;
    await deploy({ 'asks.bpmn': model('asks', flow) });
    const { task } = await start('asks');
    expect(await call('officer-1', `POST runtime/tasks/${task.id}`, { action: 'complete' })).toMatchObject({
      status: 500,
      body: { code: 'step-failed', exception: expect.stringContaining('There is no variable "approved"') },
    });
  });

  const starting = (body) => ['POST runtime/process-instances', { processDefinitionKey: 'expense', ...body }];
  test.each([
    [400, 'processDefinitionKey', ...starting({ processDefinitionKey: 'unknown' })],
    [400, 'businessKey', ...starting({ businessKey: 'a\0b' })],
    [400, 'note', ...starting({ variables: list({ note: { deep: 'a\0b' } }) })],
    [400, '__proto__', ...starting({ variables: [{ name: '__proto__', value: {} }] })],
    [400, 'days', ...starting({ variables: [{ name: 'days', value: 1.5, type: 'integer' }] })],
    [400, 'total', ...starting({ variables: list({ total: 2 ** 63 }) })],
    [400, 'long', ...starting({ variables: list({ long: 'x'.repeat(1_000_001) }) })],
    [400, 'multipart', 'POST repository/deployments', {}],
    [400, 'colour', 'GET runtime/tasks?colour=red', undefined],
    [400, 'size', 'GET runtime/tasks?size=1001', undefined],
    [400, 'name', 'GET runtime/tasks?name=a%00b', undefined],
    [400, 'dueBefore', 'GET runtime/tasks?dueBefore=tomorrow', undefined],
    [404, '42', 'GET runtime/tasks/42', undefined],
    [404, '42', 'POST runtime/tasks/42', { action: 'claim' }],
    [404, '42', 'GET cases/42', undefined],
  ])('gets a %i that names %s', async (status, named, route, body) => {
    const before = (await get('auditor', 'history/historic-process-instances')).total;
    expect(await call('modeller', route, body)).toMatchObject({
      status,
      body: { exception: expect.stringContaining(named) },
    });
    expect((await get('auditor', 'history/historic-process-instances')).total).toBe(before);
  });

  test('cannot upload more than the limit', async () => {
    expect((await deploy({ 'large.bpmn': ' '.repeat(5_000_001) })).status).toBe(413);
    const pictures = [1, 2, 3, 4, 5].map((n) => [`${n}.png`, ' '.repeat(4_000_001)]);
    expect((await deploy(Object.fromEntries(pictures))).status).toBe(413);
  });
});

describe('the seam', () => {
  test('brings a review, and takes back the decision of two officers', async () => {
    await service.fromSaga(requested('pay-1'));
    for (const officer of ['officer-1', 'officer-2']) {
      const inbox = await get(
        officer,
        `runtime/tasks?candidateOrAssigned=${officer}&processDefinitionKey=sanctions-review&sort=dueDate`,
      );
      const { facts, tasks } = await get(officer, `cases/${inbox.data[0].processInstanceId}`);
      expect(facts.payment.amount.value).toBe('12.50');
      expect(tasks).toMatchObject([{ mayAct: true, decisions: ['approve', 'reject', 'block'] }]);
      const variables = list({ decision: 'approve', reason: 'Another company' });
      expect(
        (await call(officer, `POST runtime/tasks/${tasks[0].id}`, { action: 'complete', variables })).status,
      ).toBe(200);
    }
    await eventually(() =>
      expect(service.received).toMatchObject([
        { correlationId: 'pay-1', body: { value: { outcome: 'approve' } } },
      ]),
    );
    expect((await get('auditor', 'cases?businessKey=pay-1')).data).toMatchObject([
      { state: 'decided', tasks: [] },
    ]);
  });

  test('S15: a request for a model that is not deployed is parked, and replays once it is', async () => {
    await service.fromSaga(requested('pay-2', 'new-review'));
    const [parked] = (await get('operator', '/v1/seam/parked-messages')).items;
    expect(parked.cause).toContain('"new-review" is not deployed');

    const { body } = await deploy({ 'new-review.bpmn': model('new-review', '') });
    const early = await call('operator', `POST /v1/seam/parked-messages/${parked.id}/replay`);
    expect(JSON.stringify(early.body)).toContain(`approved the deployment ${body.id}`);
    await call('modeller-2', `POST repository/deployments/${body.id}`, { action: 'approve' });
    expect((await call('operator', `POST /v1/seam/parked-messages/${parked.id}/replay`)).status).toBe(200);
    expect((await get('officer-1', 'cases?state=open')).data).toMatchObject([{ businessKey: 'pay-2' }]);
  });
});

describe('without a token', () => {
  test('the console is served under a strict policy, with its configuration', async () => {
    const page = await fetch(`${service.url}/cases/1?code=1`, { headers: { accept: 'text/html' } });
    expect(await page.text()).toBe('<title>Console</title>');
    const policy = page.headers.get('content-security-policy');
    expect(policy).toContain(`connect-src 'self' ${service.issuer.url} https://payments.example;`);
    expect(policy).not.toContain('unsafe');
    for (const path of ['.key', 'assets/gone.js', 'process-api/unknown']) {
      expect((await fetch(`${service.url}/${path}`)).status).toBe(404);
    }
    expect(await (await fetch(`${service.url}/console-config.json`)).json()).toMatchObject({
      issuer: service.issuer.url,
      clientId: 'console',
    });
    expect((await fetch(`${service.url}/health/ready`)).status).toBe(200);
  });
});

test('a node keeps 2,048 streams of changes, serves others meanwhile, and has room again when one closes', async () => {
  const headers = { authorization: `Bearer ${await service.issuer.token('client')}` };
  const streams = [];
  const watch = () =>
    new Promise((resolve, reject) => {
      streams.push(
        httpGet(`${service.url}/process-api/changes`, { headers, agent: false }, resolve).on('error', reject),
      );
    });
  try {
    while (streams.length < 2_048) {
      const opened = await Promise.all(Array.from({ length: 128 }, watch));
      expect(new Set(opened.map(({ statusCode }) => statusCode))).toEqual(new Set([200]));
    }
    expect(await watch()).toMatchObject({ statusCode: 429, headers: { 'retry-after': '1' } });
    expect((await call('officer-1', 'GET runtime/tasks')).status).toBe(200);
    streams[0].destroy();
    await eventually(async () => expect((await watch()).statusCode).toBe(200));
    expect((await watch()).statusCode).toBe(429);
  } finally {
    for (const stream of streams) stream.destroy();
  }
});
