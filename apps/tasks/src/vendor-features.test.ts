import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { SMTPServer } from 'smtp-server';
import { startTestService } from './testing/test-service.js';

const { boundary, diagram, multiInstance, subProcess, timer, userTasks } = sketch;
const mails = [];
const smtp = new SMTPServer({
  authOptional: true,
  disableReverseLookup: true,
  disabledCommands: ['STARTTLS'],
  onRcptTo: ({ address }, _session, done) => done(address.startsWith('nobody') ? new Error('Unknown') : null),
  onData: (stream, _session, done) => void text(stream).then((mail) => (mails.push(mail), done())),
});
let service;
beforeAll(async () => {
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  service = await startTestService({
    MAIL_URL: `smtp://127.0.0.1:${smtp.server.address().port}?requireTLS=false`,
    MAIL_FROM: 'bank@example.com',
  });
});
afterAll(async () => {
  smtp.close();
  await service?.close();
});

const call = (route, body, user = 'modeller') => service.call(user, route, body);
const get = async (path) => (await call(`GET ${path}`, undefined, 'auditor')).body;
const list = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
const tasksOf = async (id) => (await get(`runtime/tasks?processInstanceId=${id}`)).data;
const openIn = async (id) => (await tasksOf(id)).map((task) => task.taskDefinitionKey).sort();
const variablesOf = async (id) =>
  Object.fromEntries(
    (await get(`runtime/process-instances/${id}/variables`)).map(({ name, value }) => [name, value]),
  );
const complete = async (id, body) =>
  call(`POST runtime/tasks/${(await tasksOf(id))[0].id}`, { action: 'complete', ...body }, 'officer-1');

let models = 0;
async function run(parts, body) {
  const key = `model${++models}`;
  const form = new FormData();
  form.set('file', new Blob([diagram(key, ...parts)]), `${key}.bpmn`);
  expect(await call('POST repository/deployments', form)).toMatchObject({ status: 201 });
  return (await call('POST runtime/process-instances', { processDefinitionKey: key, ...body })).body;
}

describe('a transient variable', () => {
  const KEEP =
    '<serviceTask id="keep" flowable:expression="${pin.length()}" flowable:resultVariable="digits"/>';
  const transientVariables = list({ pin: 'secret' });

  test('serves its segment, and is stored nowhere', async () => {
    const { id } = await run([KEEP, userTasks('a', 'b'), 'start -> keep -> a -[pin == "other"]-> b'], {
      transientVariables,
    });
    expect(await variablesOf(id)).toEqual({ digits: 6 });
    expect((await complete(id)).body.exception).toContain('pin');
    await complete(id, { transientVariables: list({ pin: 'other' }) });
    expect([await openIn(id), await variablesOf(id)]).toEqual([['b'], { digits: 6 }]);
    const rows = await service.query(
      'SELECT i::text AS kept FROM tasks.instances i WHERE id = $1 UNION SELECT events::text FROM tasks.audit_entries WHERE chain = $1',
      [id],
    );
    expect(JSON.stringify(rows)).toContain('(transient)');
    expect(JSON.stringify(rows)).not.toMatch(/secret|other/);
  });

  test('is refused for a field of a form, and by a guarded model', async () => {
    const form = '<extensionElements><flowable:formProperty id="pin" required="true"/></extensionElements>';
    const { id } = await run([
      `<userTask id="a" flowable:assignee="officer-1">${form}</userTask>`,
      'start -> a',
    ]);
    expect((await complete(id, { transientVariables })).body.problems).toEqual([
      { field: 'pin', message: 'is a field of the form, and cannot be transient' },
    ]);
    const loan = { processDefinitionKey: 'loan', transientVariables: list({ amount: '1' }) };
    expect((await call('POST runtime/process-instances', loan, 'lender')).body.problems).toContainEqual({
      field: 'amount',
      message: expect.stringContaining('a guarded model'),
    });
  });
});

describe('a change of state', () => {
  const move = (id, cancelActivityIds, startActivityIds, user) =>
    call(`POST runtime/process-instances/${id}/change-state`, { cancelActivityIds, startActivityIds }, user);
  const timersOf = async (id) => (await get(`management/timer-jobs?processInstanceId=${id}`)).data;
  const PARTS = [
    userTasks('a', 'z'),
    subProcess('sub', userTasks('b', 'c'), 'subIn -> b -> c'),
    boundary('late', 'sub', timer('timeDuration', 'P1D')),
    'start -> a -> sub -> z',
  ];

  test('moves into a sub-process and out of it, with its events', async () => {
    const { id } = await run(PARTS);
    expect((await move(id, ['a'], ['c'])).status).toBe(200);
    const [job] = await timersOf(id);
    expect([await openIn(id), job.elementId]).toEqual([['c'], 'late']);
    const dueDate = '2099-01-01T00:00:00.000Z';
    await call(`POST management/timer-jobs/${job.id}`, { action: 'reschedule', dueDate }, 'operator');
    expect(await timersOf(id)).toMatchObject([{ dueDate }]);
    await move(id, ['c'], ['z']);
    expect([await openIn(id), await timersOf(id)]).toEqual([['z'], []]);
    await move(id, ['z'], ['c']);
    await complete(id);
    expect(await openIn(id)).toEqual(['z']);
  });

  test('says what stands in its way, and changes nothing', async () => {
    const { id } = await run([
      ...PARTS,
      subProcess('many', multiInstance(2), userTasks('m'), 'manyIn -> m'),
      'z -> many',
    ]);
    expect((await move(id, ['b'], ['nothing', 'late', 'm'])).body.exception).toMatch(
      /No token is at "b".*no element "nothing".*begins "late".*"m" is inside a multi-instance/,
    );
    expect((await move(id, ['a'], ['z'], 'officer-1')).status).toBe(403);
    await service.query('INSERT INTO tasks.guarded_models VALUES ($1, false)', [`model${models}`]);
    expect((await move(id, ['a'], ['z'], 'operator')).status).toBe(403);
    expect(await openIn(id)).toEqual(['a']);
  });
});

describe('a mail task', () => {
  const mail = (fields) => [
    `<serviceTask id="mail" flowable:type="mail"><extensionElements>${list(fields)
      .map(({ name, value }) => `<flowable:field name="${name}" expression="${value}"/>`)
      .join('')}</extensionElements></serviceTask>`,
    userTasks('a'),
    'start -> mail -> a',
  ];

  test("sends its message, in which a variable's text adds no header", async () => {
    const variables = list({ topic: 'Loan\r\nBcc: eve@example.com', days: 3 });
    await run(mail({ to: 'anna@example.com', subject: '${topic}', text: 'In ${days} days' }), { variables });
    expect(mails).toEqual([
      expect.stringMatching(/From: bank@example.com.*To: anna@example.com.*In 3 days/s),
    ]);
    expect(mails[0]).not.toMatch(/^Bcc/m);
  });

  test('fails if the server refuses it, unless it is told to go on', async () => {
    const refused = { to: 'nobody@example.com', text: 'Hello' };
    expect((await run(mail(refused))).exception).toContain('The mail was not sent: EENVELOPE 550');
    const { id } = await run(mail({ ...refused, ignoreException: true, exceptionVariableName: 'why' }));
    expect(await variablesOf(id)).toEqual({ why: 'The mail was not sent: EENVELOPE 550' });
  });
});
