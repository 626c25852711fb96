import { sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, auditor, modeller, officer1, serviceTask } from '../testing/test-engines.js';

const { boundary, event, timer, userTasks } = sketch;
let t;
beforeAll(async () => (t = await TestEngines.open()));
afterAll(() => t.close());

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));
const firstTasks = (ids) => Promise.all(ids.map((id) => t.taskAt(id, 'a')));
const outcomes = async (works) => (await Promise.allSettled(works)).map(({ status }) => status);
const commitsOf = async (ids) =>
  (await t.db.query('SELECT DISTINCT xmin::text FROM instances WHERE id = ANY($1)', [ids])).length;

/** All that is stored of an instance, less its ids, times and hashes. */
async function storedOf(id) {
  const tables = {
    instances: 'root_id',
    tasks: 'root_id',
    activities: 'instance_id',
    jobs: 'root_id',
    subscriptions: 'root_id',
    audit_entries: 'chain',
  };
  const selects = Object.entries(tables).map(
    ([table, key]) => `SELECT to_json(r)::text AS row FROM ${table} r WHERE ${key} = $1`,
  );
  const inbox = 'SELECT to_json(r)::text FROM inbox r JOIN tasks ON id = task_id WHERE root_id = $1';
  const rows = await t.db.query([...selects, inbox].join(' UNION ALL '), [id]);
  const varying = /[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[\d:.+]+|\b\d{13}\b|\\\\x[0-9a-f]+|"(position|tag)":-?\d+/g;
  return rows.map(({ row }) => row.replace(varying, '_')).sort();
}

test('commands that arrive together commit together, and store what each would have stored alone', async () => {
  const key = await t.deploy(
    userTasks('a', 'b'),
    boundary('late', 'a', timer('timeDuration', 'P1D')) + boundary('told', 'a', event('message', 'stop')),
    '<callActivity id="call" calledElement="called"/>',
    'start -> call -> a -> b',
    sketch.anotherProcess('called'),
  );
  const variables = [
    { name: 'odd', value: 'NULL, {"a\\b"} é\n' },
    { name: 'count', value: 1, type: 'long' },
  ];
  const caller = { ...modeller, subject: 'o\'neil, "the {first}"' };
  const start = async () =>
    (await t.engine.instances.start(caller, { by: 'key', definition: key, businessKey: 'NULL', variables }))
      .id;
  const [lone, group] = [await start(), await times(5, start)];
  async function expectAlike() {
    expect(await commitsOf(group)).toBe(1);
    for (const id of group) expect(await storedOf(id)).toEqual(await storedOf(lone));
  }
  await expectAlike();
  for (const [element, move] of [
    ['a', { action: 'claim', assignee: 'officer-1' }],
    ['a', { action: 'complete' }],
    ['b', { action: 'complete' }],
  ]) {
    const act = (task) => t.engine.tasks.act(officer1, task, move, [{ name: element, value: [null] }]);
    const [first, ...others] = await Promise.all([lone, ...group].map((id) => t.taskAt(id, element)));
    await act(first);
    await Promise.all(others.map(act));
    await expectAlike();
  }
  expect(await t.engine.auditTrail(auditor, group[0])).toMatchObject({ whole: true });
});

test('one whose model fails, one that runs code and one that comes twice do not disturb the rest', async () => {
  let calls = 0;
  t.work.code = () => void calls++;
  const key = await t.deploy(
    userTasks('a', 'b') + serviceTask('code', 'countersign:optional="true"') + '<exclusiveGateway id="way"/>',
    'start -> a -> way -[slow]-> code -> b',
    'way -[!slow]-> b',
  );
  const ids = await times(4, () => t.start(key));
  const [failing, slow, twice, plain] = await firstTasks(ids);
  const complete = (task, variables) => t.complete(task, officer1, variables);
  expect(
    await outcomes([
      complete(failing),
      complete(slow, { slow: true }),
      ...[twice, twice, plain].map((task) => complete(task, { slow: false })),
    ]),
  ).toEqual(['rejected', 'fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
  expect(await Promise.all(ids.map((id) => t.openTasks(id)))).toEqual([['a'], ['b'], ['b'], ['b']]);
  expect([calls, await commitsOf(ids.slice(2))]).toEqual([1, 1]);
});

test('a write that the database refuses fails only its own command', async () => {
  await t.db.query("ALTER TABLE instances ADD CHECK (variables::text NOT LIKE '%poison%')");
  const key = await t.deploy(userTasks('a', 'b'), 'start -> a -> b');
  const ids = await times(3, () => t.start(key));
  const completing = (await firstTasks(ids)).map((task, n) =>
    t.complete(task, officer1, { note: n === 1 ? 'poison' : 'fine' }),
  );
  expect(await outcomes(completing)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(await Promise.all(ids.map((id) => t.openTasks(id)))).toEqual([['b'], ['a'], ['b']]);
});

test('a backlog on two nodes commits in groups, calls each handler once, and records the job that fails', async () => {
  const called = [];
  t.work.first = ({ instanceId }) => void called.push(instanceId);
  t.work.inline = ({ instanceId }) => void called.push(instanceId);
  const quick = await t.deploy(
    '<serviceTask id="sum" flowable:async="true" flowable:expression="${n + 1}"/>',
    'start -> sum',
  );
  const coded = await t.deploy(
    serviceTask('first', 'flowable:async="true"') + serviceTask('inline'),
    'start -> first -> inline',
  );
  const [failing, ...sums] = await times(200, (n) => t.start(quick, n ? { n } : {}));
  const handled = await times(20, () => t.start(coded));
  for (const engine of [t.engine, (await t.addNode()).engine]) engine.startJobs();
  await eventually(async () =>
    expect(await t.db.query('SELECT root_id, attempts_left FROM jobs WHERE NOT timer')).toEqual([
      { root_id: failing, attempts_left: 2 },
    ]),
  );
  expect(called.sort()).toEqual([...handled, ...handled].sort());
  expect(await commitsOf(sums)).toBeLessThan(50);
});
