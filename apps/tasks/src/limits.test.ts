import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startTestService } from './testing/test-service.js';

let service;
beforeAll(async () => {
  service = await startTestService();
  const xml = sketch.diagram(
    'offer',
    '<userTask id="a" flowable:candidateGroups="${groups}"/>',
    'start -> a',
  );
  const form = new FormData();
  form.append('file', new Blob([xml]), 'offer.bpmn');
  await service.call('modeller', 'POST repository/deployments', form);
});
afterAll(() => service.close());

const names = (count) => Array.from({ length: count }, (_, n) => `n${n}`);
const refusal = (status, words) => ({ status, body: { exception: expect.stringContaining(words) } });

const start = (groups, more = []) =>
  service.call('modeller', 'POST runtime/process-instances', {
    processDefinitionKey: 'offer',
    variables: [{ name: 'groups', value: ['compliance', ...groups] }, ...more],
  });

async function openTask(groups = []) {
  const { id } = (await start(groups)).body;
  const { data } = (await service.call('officer-1', `GET runtime/tasks?processInstanceId=${id}`)).body;
  return `runtime/tasks/${data[0].id}`;
}

test.each([
  ['comments', 1_000, { message: 'Seen' }],
  ['attachments', 50, { name: 'Invoice', externalUrl: 'https://files.example/1' }],
])('a task takes no more %s than %d, also if they come together', async (kind, most, note) => {
  const task = await openTask();
  const add = () => service.call('officer-1', `POST ${task}/${kind}`, note);
  await service.query(
    `INSERT INTO tasks.task_notes SELECT gen_random_uuid(), task_id, root_id, kind, author, at, detail
     FROM tasks.task_notes, generate_series(1, $2::int) WHERE id = $1`,
    [(await add()).body.id, most - 2],
  );
  const answers = await Promise.all([add(), add(), add()]);
  expect(answers.filter(({ status }) => status !== 201)).toMatchObject(
    Array(2).fill(refusal(409, `${most} ${kind}`)),
  );
  expect((await service.call('officer-1', `GET ${task}/${kind}`)).body).toHaveLength(most);
});

test('a comment may have 10,000 characters', async () => {
  const task = await openTask();
  const comment = (length) =>
    service.call('officer-1', `POST ${task}/comments`, { message: 'x'.repeat(length) });
  expect([await comment(10_000), await comment(10_001)]).toMatchObject([
    { status: 201 },
    refusal(400, 'message'),
  ]);
});

test('a request may have 10,000 variables', async () => {
  const startWith = (count) =>
    start(
      [],
      names(count - 1).map((name) => ({ name, value: 1 })),
    );
  expect([await startWith(10_000), await startWith(10_001)]).toMatchObject([
    { status: 201 },
    refusal(400, '10000'),
  ]);
});

test('a draft that is too long leaves the one before it', async () => {
  const task = await openTask();
  const save = (length) =>
    service.call('officer-1', `PUT ${task}/draft`, {
      variables: names(2).map((name) => ({ name, value: 'x'.repeat(length) })),
    });
  expect([await save(499_000), await save(500_000)]).toMatchObject([
    { status: 200 },
    refusal(413, '1000000'),
  ]);
  expect((await service.call('officer-1', `GET ${task}/draft`)).body.variables[0].value).toHaveLength(
    499_000,
  );
});

test('a task may have 1,000 candidates', async () => {
  const task = await openTask(names(999));
  const link = { type: 'candidate', group: 'one-more' };
  expect(await service.call('supervisor', `POST ${task}/identitylinks`, link)).toMatchObject(
    refusal(400, '1000'),
  );
});
