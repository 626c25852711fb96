import { setTimeout as sleep } from 'node:timers/promises';
import { sketch } from '@countersign/bpmn';
import { Http } from '@countersign/client';
import { freePortBase, startStack } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { RIG_START_MS } from '../rig/rig.js';
import { ServiceProcess } from '../rig/service-process.js';

// The engine's own tests force each order of these races. Here two real services run them, over REST.

const { boundary, diagram, event, multiInstance, subProcess, timer, userTasks } = sketch;
let stack, one, two;

beforeAll(async () => {
  stack = await startStack({ parts: ['postgres', 'signIn'] });
  const port = await freePortBase();
  const elsewhere = { COUNTERSIGN_HTTP_PORT: String(port), COUNTERSIGN_GRPC_PORT: String(port + 1) };
  [one, two] = [{}, elsewhere].map(
    (ports) => new ServiceProcess('tasks', { ...stack.environment('tasks'), ...ports }),
  );
  await Promise.all([one.start(), two.start()]);
}, RIG_START_MS);

afterAll(async () => {
  await Promise.all([one?.stop('SIGKILL'), two?.stop('SIGKILL')]);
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

test('F20: a timer of 30 days neither fires at once nor is forgotten over a restart', async () => {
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
});
