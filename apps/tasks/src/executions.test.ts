import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startTestService } from './testing/test-service.js';

const { diagram, event, userTasks } = sketch;
let service;
beforeAll(async () => {
  service = await startTestService();
});
afterAll(() => service.close());

const call = (route, body) => service.call('modeller', route, body);
const listed = async (path) => (await call(`GET ${path}`)).body.data;
const catching = (id, kind) =>
  `<intermediateCatchEvent id="${id}">${event(kind, id)}</intermediateCatchEvent>`;

async function deploy(key, ...parts) {
  const form = new FormData();
  form.append('file', new Blob([diagram(key, ...parts)]), `${key}.bpmn`);
  expect((await call('POST repository/deployments', form)).status).toBe(201);
}

test("Flowable's calls start by message, deliver a message, signal and trigger", async () => {
  const parts = [
    `<startEvent id="on">${event('message', 'order')}</startEvent>`,
    catching('paid', 'message'),
    catching('open', 'signal'),
  ];
  await deploy('orders', ...parts, '<receiveTask id="shipped"/>', 'on -> paid -> open -> shipped');
  expect((await call('POST runtime/process-instances', { message: 'unknown' })).status).toBe(400);
  const { id } = (await call('POST runtime/process-instances', { message: 'order' })).body;

  const [{ executionId }] = await listed(
    `runtime/event-subscriptions?processInstanceId=${id}&eventName=paid`,
  );
  const send = (messageName) =>
    call(`PUT runtime/executions/${executionId}`, {
      action: 'messageEventReceived',
      messageName,
      variables: [{ name: 'n', value: 1 }],
    });
  expect([(await send('other')).status, (await send('paid')).status, (await send('paid')).status]).toEqual([
    409, 204, 404,
  ]);
  expect((await call('POST runtime/signals', { signalName: 'open' })).status).toBe(204);

  const [waiting] = await listed(`runtime/executions?processInstanceId=${id}&activityId=shipped`);
  expect((await call(`GET runtime/executions/${waiting.id}/variables`)).body).toMatchObject([
    { name: 'n', value: 1 },
  ]);
  expect(
    (await service.call('client', `PUT runtime/executions/${waiting.id}`, { action: 'trigger' })).status,
  ).toBe(404);
  expect((await call(`PUT runtime/executions/${waiting.id}`, { action: 'trigger' })).status).toBe(204);
  expect((await call(`GET runtime/process-instances/${id}`)).status).toBe(404);
});

test('an instance is suspended, activated and migrated', async () => {
  await deploy('changing', userTasks('old'), 'start -> old');
  const { id } = (await call('POST runtime/process-instances', { processDefinitionKey: 'changing' })).body;
  const path = `runtime/process-instances/${id}`;
  expect((await call(`PUT ${path}`, { action: 'suspend' })).body.suspended).toBe(true);
  expect(await listed('runtime/process-instances?suspended=true')).toMatchObject([{ id }]);
  expect((await call(`PUT ${path}`, { action: 'activate' })).body.suspended).toBe(false);

  await deploy('changing', userTasks('new'), 'start -> new');
  const to = { toProcessDefinitionKey: 'changing', toProcessDefinitionVersion: 2 };
  expect((await call(`POST ${path}/validate-migration`, to)).body.migrationValid).toBe(false);
  expect((await call(`POST ${path}/migrate`, to)).status).toBe(400);
  const activityMappings = [{ fromActivityId: 'old', toActivityId: 'new' }];
  expect((await call(`POST ${path}/migrate`, { ...to, activityMappings })).status).toBe(200);
  expect(await listed(`runtime/tasks?processInstanceId=${id}`)).toMatchObject([{ taskDefinitionKey: 'new' }]);
});

test("T9: the caller of a segment that failed after a commit gets the error and the instance's id", async () => {
  const script =
    '<scriptTask id="s" scriptFormat="javascript"><script>ctx.commit(); throw new Error("out of order");</script></scriptTask>';
  await deploy('halfway', script, 'start -> s');
  const { status, body } = await call('POST runtime/process-instances', { processDefinitionKey: 'halfway' });
  expect([status, body.exception]).toEqual([500, expect.stringContaining('out of order')]);
  expect(await listed('management/deadletter-jobs')).toMatchObject([
    { processInstanceId: body.processInstanceId, elementId: 's' },
  ]);
});
