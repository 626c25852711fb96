import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sketch } from '@countersign/bpmn';
import { Http } from '@countersign/client';
import { ServiceProcess } from '@countersign/harness';
import { freePortBase, startStack } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import pg from 'pg';
import { RIG_START_MS } from '../rig/rig.js';

// The engine's own tests force each order of these races. Here two real services run them, over REST.

const { boundary, diagram, event, multiInstance, subProcess, timer, userTasks } = sketch;
let stack, db, one, two;
const inFolder = (name) => join(stack.folder, name);

beforeAll(async () => {
  stack = await startStack({ parts: ['postgres', 'signIn'] });
  const port = await freePortBase();
  const elsewhere = { COUNTERSIGN_HTTP_PORT: String(port), COUNTERSIGN_GRPC_PORT: String(port + 1) };
  db = new pg.Client({ connectionString: stack.urls.postgres, options: '-c search_path=tasks' });
  await db.connect();
  // The handler notes that it has begun, and then waits for as long as the file `held` exists.
  await writeFile(
    inFolder('handlers.mjs'),
    `import { appendFileSync, existsSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    export default { async slow() {
      appendFileSync(new URL('begun', import.meta.url), process.pid + '\\n');
      while (existsSync(new URL('held', import.meta.url))) await sleep(50);
    } };`,
  );
  const shared = {
    ...stack.environment('tasks'),
    COUNTERSIGN_HANDLERS_MODULE: inFolder('handlers.mjs'),
    COUNTERSIGN_HISTORY_DAYS: '1',
  };
  [one, two] = [{}, elsewhere].map((ports) => new ServiceProcess('tasks', { ...shared, ...ports }));
  await Promise.all([one.start(), two.start()]);
}, RIG_START_MS);

afterAll(async () => {
  await Promise.all([one?.stop('SIGKILL'), two?.stop('SIGKILL')]);
  await db?.end();
  await stack?.stop();
});

function call(node, user, route, body) {
  const [method, path] = route.split(' ');
  return new Http(node.url, () => stack.token(user)).json(method, `/process-api/${path}`, { body });
}

const list = async (path) => (await call(two, 'auditor', `GET ${path}`)).data;
const tasksOf = (id) => list(`runtime/tasks?processInstanceId=${id}`);
const openIn = async (id) => (await tasksOf(id)).map(({ taskDefinitionKey }) => taskDefinitionKey);
const act = (node, user, task, body) => call(node, user, `POST runtime/tasks/${task.id}`, body);
const complete = (node, user, task, variables) => act(node, user, task, { action: 'complete', variables });
const hasEnded = async (id) =>
  (await call(two, 'auditor', `GET history/historic-process-instances/${id}`)).endTime !== null;

let models = 0;
async function deploy(...parts) {
  const key = `model${++models}`;
  await stack.client('modeller').deploy([{ name: `${key}.bpmn`, content: diagram(key, ...parts) }]);
  return key;
}
const start = async (key) =>
  (await call(two, 'modeller', 'POST runtime/process-instances', { processDefinitionKey: key })).id;
const run = async (...parts) => start(await deploy(...parts));

test('F12: of twenty completions at once, one succeeds and the others are told why not', async () => {
  const id = await run(userTasks('a', 'next'), 'start -> a -> next');
  const [task] = await tasksOf(id);
  const results = await Promise.allSettled(
    Array.from({ length: 20 }, (_, n) => complete(n % 2 ? one : two, 'officer-1', task)),
  );
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(19).fill('task-closed'));
  expect(await openIn(id)).toEqual(['next']);
});

test.each([
  ['with a join', ['<parallelGateway id="j"/>', userTasks('next'), 'a -> j -> next', 'b -> j'], ['next']],
  ['without one', [], []],
])('F13: two parallel tasks are completed at once, %s', async (_name, rest, open) => {
  const key = await deploy(userTasks('a', 'b'), 'start -> a', 'start -> b', ...rest);
  for (let round = 0; round < 5; round++) {
    const id = await start(key);
    const [a, b] = await tasksOf(id);
    await Promise.all([complete(one, 'officer-1', a), complete(two, 'officer-2', b)]);
    expect([await openIn(id), await hasEnded(id)]).toEqual([open, open.length === 0]);
  }
});

test('F14: a completion and its boundary timer take one path', async () => {
  const late = boundary('late', 'a', timer('timeDuration', 'PT2S'));
  const key = await deploy(userTasks('a', 'done', 'chase'), late, 'start -> a -> done', 'late -> chase');
  await Promise.all(
    [-100, -20, -5, 0, 5, 100].map(async (lagMs) => {
      const id = await start(key);
      const [task] = await list(
        `history/historic-task-instances?processInstanceId=${id}&taskDefinitionKey=a`,
      );
      await sleep(Date.parse(task.startTime) + 2_000 + lagMs - Date.now());
      const refusal = await complete(one, 'officer-1', task, [{ name: 'mine', value: 1 }]).catch(
        (error) => error.code,
      );
      const written = await list(`history/historic-variable-instances?processInstanceId=${id}`);
      expect([refusal, await openIn(id), written.length]).toEqual(
        refusal ? ['task-closed', ['chase'], 0] : [undefined, ['done'], 1],
      );
    }),
  );
});

test('F15: a sub-process is interrupted while a token waits at its join, and the instance ends', async () => {
  const inner = subProcess(
    's',
    userTasks('a', 'b'),
    '<parallelGateway id="j"/>',
    'sIn -> a -> j',
    'sIn -> b -> j',
  );
  const id = await run(inner, boundary('m', 's', event('message', 'stop')), 'start -> s');
  await complete(one, 'officer-1', (await tasksOf(id))[0]);
  const [waiting] = await list(
    `runtime/executions?processInstanceId=${id}&messageEventSubscriptionName=stop`,
  );
  await call(two, 'modeller', `PUT runtime/executions/${waiting.id}`, {
    action: 'messageEventReceived',
    messageName: 'stop',
  });
  expect([await openIn(id), await hasEnded(id)]).toEqual([[], true]);
});

test('F16: two of three approve at once; it goes on once, and the third task is cancelled', async () => {
  const vote = `<userTask id="vote" flowable:candidateGroups="compliance">${multiInstance(3, false, 'nrOfCompletedInstances >= 2')}</userTask>`;
  const id = await run(vote, userTasks('after'), 'start -> vote -> after');
  const [first, second, third] = await tasksOf(id);
  await Promise.all([complete(one, 'officer-1', first), complete(two, 'officer-2', second)]);
  expect(await openIn(id)).toEqual(['after']);
  expect(await call(one, 'auditor', `GET history/historic-task-instances/${third.id}`)).toMatchObject({
    deleteReason: expect.any(String),
  });
});

test('F18: no turn of a cycle starts two instances, whichever service takes it', async () => {
  const cycle = `<startEvent id="on">${timer('timeCycle', 'R/PT1S')}</startEvent>`;
  const before = Date.now();
  const key = await deploy(cycle, userTasks('a'), 'on -> a', 'start -> a');
  const started = await eventually(async () => {
    const { length } = await list(`history/historic-process-instances?processDefinitionKey=${key}`);
    expect(length).toBeGreaterThanOrEqual(3);
    return length;
  });
  // A busy machine may miss a turn, so only the upper bound is certain.
  expect(started).toBeLessThanOrEqual((Date.now() - before) / 1_000);
});

test('F23, F24, F25: who holds a task on one service binds the other', async () => {
  const id = await run(
    '<userTask id="a" flowable:assignee="${\'officer-\'.concat(\'1\')}" flowable:candidateGroups="compliance"/>',
    '<userTask id="b" flowable:candidateGroups="compliance" countersign:differentFrom="a"/>',
    'start -> a -> b',
  );
  const history = async () =>
    (await list(`history/historic-task-instances?processInstanceId=${id}&taskDefinitionKey=a`))[0].assignee;
  const [first] = await tasksOf(id);
  expect([first.assignee, await history()]).toEqual(['officer-1', 'officer-1']);
  await call(two, 'supervisor', `PUT runtime/tasks/${first.id}`, { assignee: 'officer-2' });
  await expect(complete(one, 'officer-1', first)).rejects.toMatchObject({ code: 'taken' });
  await complete(one, 'officer-2', first);
  expect(await history()).toBe('officer-2');

  const [second] = await tasksOf(id);
  await expect(
    act(two, 'officer-1', second, { action: 'delegate', assignee: 'officer-2' }),
  ).rejects.toMatchObject({ code: 'different-person' });
});

test('F19: a cycle that began in the past fires on its grid, and a daily one at nine in Berlin', async () => {
  const startsBy = async (cycle) => {
    const key = await deploy(
      `<startEvent id="on">${timer('timeCycle', cycle)}</startEvent>`,
      userTasks('a'),
      'on -> a',
      'start -> a',
    );
    const [{ id }] = await list(`repository/process-definitions?key=${key}`);
    return [
      key,
      async () =>
        (await list(`management/timer-jobs?processDefinitionId=${id}`)).map(
          ({ dueDate }) => new Date(dueDate),
        ),
    ];
  };
  // The grid is laid so that its next turn is moments away.
  const turn = Math.ceil(Date.now() / 1_000) * 1_000 + 4_000;
  const [key, pending] = await startsBy(`R/${new Date(turn - 40 * 900_000).toISOString()}/PT15M`);
  const deployedInTime = Date.now() < turn;
  await eventually(async () => expect(await pending()).toEqual([new Date(turn + 900_000)]));
  const started = await list(`history/historic-process-instances?processDefinitionKey=${key}`);
  if (deployedInTime) expect(started).toHaveLength(1);
  expect(started.filter(({ startTime }) => Date.parse(startTime) < turn)).toEqual([]);

  const [, daily] = await startsBy('R/2020-01-01T09:00:00+01:00[Europe/Berlin]/P1D');
  expect((await daily()).map((due) => due.toLocaleTimeString('de', { timeZone: 'Europe/Berlin' }))).toEqual([
    '09:00:00',
  ]);
});

test('F17: while 10,000 slow jobs fill both services, a timer fires and a person works', async () => {
  await Promise.all([writeFile(inFolder('held'), ''), writeFile(inFolder('begun'), '')]);
  const key = await deploy(
    `<serviceTask id="slow" flowable:delegateExpression="\${slow}" flowable:async="true" flowable:exclusive="false">${multiInstance(2_500)}</serviceTask>`,
    'start -> slow',
  );
  const backlog = await Promise.all([1, 2, 3, 4].map(() => start(key)));
  const workers = async () => new Set((await readFile(inFolder('begun'), 'utf8')).trim().split('\n'));
  await eventually(async () => expect((await workers()).size).toBe(2));

  const id = await run(
    userTasks('a', 'chase', 'next'),
    boundary('late', 'a', timer('timeDuration', 'PT1S')),
    'start -> a',
    'late -> chase -> next',
  );
  await eventually(async () => expect(await openIn(id)).toEqual(['chase']));
  await complete(one, 'officer-1', (await tasksOf(id))[0]);
  expect(await openIn(id)).toEqual(['next']);
  expect((await db.query('SELECT FROM jobs WHERE root_id = ANY($1)', [backlog])).rowCount).toBe(10_000);

  for (const instance of backlog) await call(one, 'operator', `DELETE runtime/process-instances/${instance}`);
  await rm(inFolder('held'));
}, 120_000);

test('F22: somebody in 50 groups gets the same first page of 100,000 tasks from both, with each task once', async () => {
  const id = await run(userTasks('a'), 'start -> a');
  // Each of the first hundred is offered to two of the groups. The engine's own test counts the rows that are read.
  await db.query(
    `WITH made AS (
       INSERT INTO tasks (id, root_id, instance_id, created_at, token_id, priority, element_id)
       SELECT lpad(to_hex(n), 32, '0')::uuid, $1, $1, now(), n, 50, 'a' FROM generate_series(1, 100000) n RETURNING id, token_id)
     INSERT INTO inbox (task_id, priority, principal)
     SELECT id, 50, 'g:desk-' || (token_id + also) % 50 FROM made, generate_series(0, (token_id < 100)::int) also`,
    [id],
  );
  const candidateGroupIn = Array.from({ length: 50 }, (_, n) => `desk-${n}`);
  for (const node of [one, two]) {
    const { data } = await call(node, 'supervisor', 'POST query/tasks', { candidateGroupIn, size: 20 });
    expect(data.map((task) => parseInt(task.id.slice(-12), 16))).toEqual(
      Array.from({ length: 20 }, (_, n) => n + 1),
    );
  }
}, 120_000);

test(
  'F20, F21: over a restart, a timer of 30 days is kept, and both services purge an instance larger than the batch',
  async () => {
    const old = await run(`<task id="many">${multiInstance(2_500)}</task>`, 'start -> many');
    await db.query("UPDATE instances SET ended_at = ended_at - interval '2 days' WHERE id = $1", [old]);
    const activitiesOf = async (instance) =>
      (await db.query('SELECT FROM activities WHERE instance_id = $1', [instance])).rowCount;
    expect(await activitiesOf(old)).toBeGreaterThan(2_500);
    const id = await run(
      `<intermediateCatchEvent id="wait">${timer('timeDuration', 'P30D')}</intermediateCatchEvent>`,
      userTasks('a'),
      'start -> wait -> a',
    );
    await Promise.all([one, two].map((node) => node.stop('SIGKILL').then(() => node.start())));
    const [job] = await list(`management/timer-jobs?processInstanceId=${id}`);
    expect([Math.round((Date.parse(job.dueDate) - Date.now()) / 86_400_000), await openIn(id)]).toEqual([
      30,
      [],
    ]);
    await eventually(async () =>
      expect(await list(`history/historic-process-instances?processInstanceId=${old}`)).toEqual([]),
    );
    expect([await activitiesOf(old), await activitiesOf(id)]).toEqual([0, 2]);
  },
  RIG_START_MS,
);
