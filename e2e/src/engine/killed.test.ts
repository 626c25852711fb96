import { once } from 'node:events';
import { createServer } from 'node:http';
import { sketch } from '@countersign/bpmn';
import { ServiceProcess } from '@countersign/harness';
import { startStack } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { RIG_START_MS } from '../rig/rig.js';

const { diagram, timer, userTasks } = sketch;
let stack, tasks, host;
let answering = false;
const keys = [];
const paymentApi = createServer((request, response) => {
  keys.push(request.headers['idempotency-key']);
  if (answering) response.end('paid');
});

beforeAll(async () => {
  await once(paymentApi.listen(0, '127.0.0.1'), 'listening');
  host = `127.0.0.1:${paymentApi.address().port}`;
  stack = await startStack({ parts: ['postgres', 'signIn'] });
  tasks = await new ServiceProcess('tasks', {
    ...stack.environment('tasks'),
    COUNTERSIGN_HTTP_ALLOWED_HOSTS: host,
  }).start('live');
}, RIG_START_MS);

afterAll(async () => {
  await tasks?.stop('SIGKILL');
  await stack?.stop();
  paymentApi.closeAllConnections();
  paymentApi.close();
});

async function call(user, route, body) {
  const [method, path] = route.split(' ');
  const json = body && !(body instanceof FormData);
  const response = await fetch(`${tasks.url}/process-api/${path}`, {
    method,
    headers: {
      authorization: `Bearer ${await stack.token(user)}`,
      ...(json && { 'content-type': 'application/json' }),
    },
    body: json ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text && JSON.parse(text);
}

async function run(key, ...parts) {
  const form = new FormData();
  form.append('file', new Blob([diagram(key, ...parts)]), `${key}.bpmn`);
  await call('modeller', 'POST repository/deployments', form);
  return (await call('modeller', 'POST runtime/process-instances', { processDefinitionKey: key })).id;
}

const tasksOf = async (id) => (await call('auditor', `GET runtime/tasks?processInstanceId=${id}`)).data;
const opens = (id, taskDefinitionKey) =>
  eventually(async () => expect(await tasksOf(id)).toMatchObject([{ taskDefinitionKey }]), 30_000);

test('T22, T4, T23: killed in mid-segment, it keeps nothing of it; then jobs and timers go on, with the same keys', async () => {
  const pay = (attributes) => `<serviceTask id="pay" flowable:type="http" ${attributes}><extensionElements>
    <flowable:field name="requestMethod" stringValue="POST"/><flowable:field name="requestUrl" stringValue="http://${host}/"/>
    </extensionElements></serviceTask>`;
  const write = `<scriptTask id="write" scriptFormat="javascript"><script>data.add('Note', {})</script></scriptTask>`;
  const byPerson = await run(
    'byPerson',
    userTasks('a', 'z'),
    write,
    pay(''),
    'start -> a -> write -> pay -> z',
  );
  const byJob = await run('byJob', pay('flowable:async="true"'), userTasks('z'), 'start -> pay -> z');
  const [task] = await tasksOf(byPerson);
  const complete = () => call('officer-1', `POST runtime/tasks/${task.id}`, { action: 'complete' });
  const cutOff = complete().catch((error) => error);
  await eventually(() => expect(keys).toHaveLength(2));
  const wait = `<intermediateCatchEvent id="wait">${timer('timeDuration', 'PT2S')}</intermediateCatchEvent>`;
  const byTimer = await run('byTimer', wait, userTasks('z'), 'start -> wait -> z');

  await tasks.stop('SIGKILL');
  expect((await cutOff).message).toBe('fetch failed');
  answering = true;
  await tasks.start('live');
  expect(await tasksOf(byPerson)).toMatchObject([{ id: task.id, assignee: null }]);
  expect((await call('auditor', 'GET data/Note')).total).toBe(0);
  await Promise.all([opens(byJob, 'z'), opens(byTimer, 'z')]);

  await complete();
  await opens(byPerson, 'z');
  expect([keys.length, new Set(keys).size, (await call('auditor', 'GET data/Note')).total]).toEqual([
    4, 2, 1,
  ]);
}, 120_000);
