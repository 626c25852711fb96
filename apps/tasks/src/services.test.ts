import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sketch } from '@countersign/bpmn';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startTestService } from './testing/test-service.js';

const seen = [];
const mock = () =>
  createServer((request, response) => {
    seen.push([request.socket.localPort, request.url, request.headers['idempotency-key']]);
    if (request.url === '/away') response.writeHead(302, { location: `${addressOf(unlisted)}/pay` });
    response.end('{"amount": 90071992547409.93}');
  }).listen(0, '127.0.0.1');
const addressOf = (server) => `http://127.0.0.1:${server.address().port}`;
const [listed, unlisted] = [mock(), mock()];
let service, folder;
beforeAll(async () => {
  await Promise.all([listed, unlisted].map((server) => server.listening || once(server, 'listening')));
  folder = await mkdtemp(join(tmpdir(), 'countersign-handlers-'));
  const HANDLERS_MODULE = join(folder, 'handlers.mjs');
  await writeFile(HANDLERS_MODULE, 'export default { greet: ({ fields }) => `Hello, ${fields.who}` };');
  service = await startTestService({ HANDLERS_MODULE, HTTP_ALLOWED_HOSTS: addressOf(listed) });
});
afterAll(async () => {
  for (const server of [listed, unlisted]) server.close();
  await rm(folder, { recursive: true });
  await service.close();
});

const call = (...args) => service.call(...args);
const get = async (path, user = 'auditor') => (await call(user, `GET ${path}`)).body;
const list = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
const inside = (...parts) => `<extensionElements>${parts.join('')}</extensionElements>`;
const fields = (values) =>
  inside(...list(values).map(({ name, value }) => `<flowable:field name="${name}" expression="${value}"/>`));
const http = (url) =>
  `<serviceTask id="pay" flowable:type="http">${fields({ requestMethod: 'POST', requestUrl: url, saveResponseVariableAsJson: true })}</serviceTask>`;
const start = (key, variables = {}, user = 'modeller') =>
  call(user, 'POST runtime/process-instances', { processDefinitionKey: key, variables: list(variables) });
const taskOf = async (id) => (await get(`runtime/tasks?processInstanceId=${id}`)).data[0];
const variablesOf = async (id) =>
  Object.fromEntries(
    (await get(`runtime/process-instances/${id}/variables`)).map(({ name, value }) => [name, value]),
  );
const complete = (path, variables = {}) =>
  call('officer-1', `POST ${path}`, { action: 'complete', variables: list(variables) });

function deploy(name, text) {
  const body = new FormData();
  body.set('file', new Blob([text]), name);
  return call('modeller', 'POST repository/deployments', body);
}

let models = 0;
async function run(parts, variables) {
  const key = `model${++models}`;
  expect(await deploy(`${key}.bpmn`, sketch.diagram(key, ...parts))).toMatchObject({ status: 201 });
  const { body } = await start(key, variables);
  const task = body.id && (await taskOf(body.id));
  return { ...body, key, task, path: `runtime/tasks/${task?.id}` };
}

test("a handler from the user's module gets its fields, and a table's result is mapped", async () => {
  const table = readFileSync(join(packageRoot(), 'models', 'risk-review.chain.dmn'), 'utf8');
  expect((await deploy('guarded.dmn', table)).body.awaitingApproval).toBe(true);
  expect(
    (await deploy('free.dmn', table.replaceAll('risk-review-chain', 'free'))).body.awaitingApproval,
  ).toBe(false);
  const { id } = await run(
    [
      `<serviceTask id="a" flowable:class="greet" flowable:resultVariable="greeting">${fields({ who: '${name}' })}</serviceTask>`,
      '<businessRuleTask id="b" camunda:decisionRef="free" camunda:resultVariable="rows"/>',
      `<serviceTask id="c" flowable:type="dmn">${fields({ decisionTableReferenceKey: 'free' })}</serviceTask>`,
      '<scriptTask id="d" scriptFormat="feel" camunda:resultVariable="sum"><script>0.1 + 0.2</script></scriptTask>',
      sketch.userTasks('wait'),
      'start -> a -> b -> c -> d -> wait',
    ],
    { name: 'Bank' },
  );
  expect(await variablesOf(id)).toMatchObject({
    greeting: 'Hello, Bank',
    rows: [{ first: 'compliance' }],
    first: 'compliance',
    sum: 0.3,
  });
});

test('T16, T23: when the segment throws, the draft stays, and the HTTP call is repeated under its key', async () => {
  const check =
    '<scriptTask id="check" scriptFormat="javascript"><script>if (!fine) throw new Error("no")</script></scriptTask>';
  const { id, path } = await run([
    sketch.userTasks('form', 'next'),
    http(`${addressOf(listed)}/pay`),
    check,
    'start -> form -> pay -> check -> next',
  ]);
  await call('officer-1', `PUT ${path}/draft`, { variables: list({ note: 'half' }) });
  expect((await complete(path, { fine: false })).status).toBe(500);
  expect([(await get(`${path}/draft`, 'officer-1')).variables, await variablesOf(id)]).toEqual([
    list({ note: 'half' }),
    {},
  ]);
  expect((await call('officer-2', `GET ${path}/draft`)).status).toBe(404);
  await complete(path, { fine: true });
  expect(seen.splice(0).map(([, , key]) => key)).toEqual([`${id}:pay:1`, `${id}:pay:1`]);
  expect((await variablesOf(id)).payResponseBody).toEqual({ amount: '90071992547409.93' });
});

test('an HTTP task reaches no host that is not listed, by its address or by a redirect', async () => {
  for (const url of [`${addressOf(unlisted)}/pay`, `${addressOf(listed)}/away`]) {
    expect((await run([http(url), 'start -> pay'])).exception).toContain('is not among the hosts');
  }
  expect(seen.splice(0).map(([port]) => port)).toEqual([listed.address().port]);
});

test('a worker takes a job alone, fails it, and then completes it', async () => {
  const { id } = await run(
    [
      '<serviceTask id="a" camunda:type="external" camunda:topic="score"/>',
      sketch.userTasks('next'),
      'start -> a -> next',
    ],
    { n: 1 },
  );
  const post = (path, body, user = 'operator') =>
    call(user, `POST ../external-job-api/acquire/jobs${path}`, { workerId: 'one', ...body });
  const acquire = (user) => post('', { topic: 'score', lockDuration: 'PT1M' }, user);
  expect((await acquire('modeller')).status).toBe(403);
  const [job] = (await acquire()).body;
  expect([job, (await acquire()).body]).toMatchObject([
    { lockOwner: 'one', retries: 3, variables: list({ n: 1 }) },
    [],
  ]);
  expect((await post(`/${job.id}/complete`, { workerId: 'two' })).status).toBe(403);
  await post(`/${job.id}/fail`, { errorMessage: 'down', retryTimeout: 'PT0S' });
  expect((await get('../external-job-api/jobs')).data).toMatchObject([
    { retries: 2, exceptionMessage: 'down' },
  ]);
  await acquire();
  expect((await post(`/${job.id}/complete`, { variables: list({ n: 2 }) })).status).toBe(204);
  expect([(await taskOf(id)).taskDefinitionKey, await variablesOf(id)]).toEqual(['next', { n: 2 }]);
});

test('F25: a listener assigns, inbox and history agree, and the deadline escalates', async () => {
  const listener = (event, source) =>
    `<camunda:taskListener event="${event}"><camunda:script scriptFormat="JavaScript">${source}</camunda:script></camunda:taskListener>`;
  const listeners = inside(
    listener('create', 'task.setAssignee("officer-2")'),
    '<flowable:taskListener event="create" expression="${task.setPriority(35 * 2)}"/>',
    listener('assignment', 'task.setVariable("with", task.assignee)'),
  );
  const { id, task } = await run([
    `<userTask id="a" countersign:dueInBusinessDays="2" countersign:escalateTo="compliance-supervisors">${listeners}</userTask>`,
    'start -> a',
  ]);
  expect((await get('runtime/tasks?assignee=officer-2', 'officer-2')).data).toMatchObject([{ id: task.id }]);
  expect(await get(`history/historic-task-instances/${task.id}`)).toMatchObject({
    assignee: 'officer-2',
    priority: 70,
  });
  expect([task.dueDate.slice(11, 16), await variablesOf(id)]).toEqual(['17:00', { with: 'officer-2' }]);

  const [timer] = (await get(`management/timer-jobs?processInstanceId=${id}`)).data;
  await call('operator', `POST management/timer-jobs/${timer.id}`, { action: 'move' });
  await eventually(async () => expect((await taskOf(id)).assignee).toBeNull());
  expect((await get('runtime/tasks?candidateGroup=compliance-supervisors')).data).toMatchObject([
    { id: task.id },
  ]);
  expect(await variablesOf(id)).toEqual({ with: null });
});

test('a task takes comments, files that only download, variables, candidates and a priority', async () => {
  const { path } = await run([sketch.userTasks('a'), 'start -> a']);
  expect((await call('auditor', `POST ${path}/comments`, { message: 'No' })).status).toBe(403);
  await call('officer-1', `POST ${path}/comments`, { message: 'Looks\nfine' });
  expect(await get(`${path}/comments`)).toMatchObject([{ author: 'officer-1', message: 'Looks\nfine' }]);
  expect((await call('client', `GET ${path}/comments`)).status).toBe(404);

  const upload = new FormData();
  upload.set('file', new Blob(['<h1>Hi</h1>'], { type: 'text/html' }), 'page.html');
  const { contentUrl } = (await call('officer-1', `POST ${path}/attachments`, upload)).body;
  const download = await fetch(contentUrl, {
    headers: { authorization: `Bearer ${await service.issuer.token('auditor')}` },
  });
  expect([
    download.headers.get('content-type'),
    download.headers.get('content-disposition'),
    await download.text(),
  ]).toEqual(['application/octet-stream', "attachment; filename*=UTF-8''page.html", '<h1>Hi</h1>']);

  await call('officer-1', `POST ${path}/variables`, list({ mine: 1 }));
  expect((await call('officer-1', `PUT ${path}/variables/mine`, { value: 2 })).body).toMatchObject({
    value: 2,
    scope: 'local',
  });
  const link = { type: 'candidate', user: 'client', group: null };
  expect((await call('officer-1', `POST ${path}/identitylinks`, link)).status).toBe(403);
  await call('supervisor', `POST ${path}/identitylinks`, link);
  expect(await get(`${path}/identitylinks/users`, 'client')).toEqual([link]);
  expect(
    (await call('officer-1', `PUT ${path}`, { priority: 90, followUpDate: '2030-01-31' })).body,
  ).toMatchObject({ priority: 90, followUpDate: '2030-01-31T00:00:00.000Z' });
  expect((await call('officer-1', `PUT ${path}`, { assignee: 'officer-2' })).status).toBe(403);
});

test('a form inside the model is checked, and gives its defaults', async () => {
  const form = inside(
    '<flowable:formProperty id="days" type="long" required="true"/><flowable:formProperty id="paid" type="boolean" default="true"/>',
  );
  const { id, path } = await run([
    `<userTask id="a" flowable:assignee="officer-1">${form}</userTask>`,
    sketch.userTasks('b'),
    'start -> a -> b',
  ]);
  expect((await complete(path, { days: 1.5, other: 1 })).body.problems.map(({ field }) => field)).toEqual([
    'other',
    'days',
  ]);
  await complete(path, { days: 2 });
  expect(await variablesOf(id)).toEqual({ days: 2, paid: true });
});

test('a suspended definition starts nothing, and can hold its instances', async () => {
  const { key, processDefinitionId, path } = await run([sketch.userTasks('a'), 'start -> a']);
  const put = (action) =>
    call('modeller', `PUT repository/process-definitions/${processDefinitionId}`, {
      action,
      includeProcessInstances: true,
    });
  expect((await put('suspend')).body.suspended).toBe(true);
  expect([(await start(key)).status, (await complete(path)).status]).toEqual([409, 409]);
  await put('activate');
  expect([(await start(key)).status, (await complete(path)).status]).toEqual([201, 200]);
});

test('a modeller alone starts no loan, directly or by calling it', async () => {
  const loan = {
    applicantName: 'Example Bakery',
    account: 'BAKERY-EUR',
    amount: '100',
    annualIncome: '50000',
  };
  expect([(await start('loan', loan)).status, (await start('loan', loan, 'lender')).status]).toEqual([
    403, 201,
  ]);
  const caller = sketch.diagram('caller', '<callActivity id="a" calledElement="loan"/>', 'start -> a');
  expect((await deploy('caller.bpmn', caller)).body.awaitingApproval).toBe(true);
});

test('the linter refuses an external effect that has no key', async () => {
  const model = sketch.diagram(
    'keyless',
    '<serviceTask id="a" flowable:expression="${1}" countersign:effect="external"/>',
    'start -> a',
  );
  expect(await deploy('keyless.bpmn', model)).toMatchObject({
    status: 400,
    body: { exception: expect.stringContaining('idempotency key') },
  });
});
