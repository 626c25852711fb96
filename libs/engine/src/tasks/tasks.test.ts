import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  TestEngines,
  auditor,
  modeller,
  officer1,
  officer2,
  person,
  supervisor,
} from '../testing/test-engines.js';

let t, twoPeople;
beforeAll(async () => {
  t = await TestEngines.open();
  const second =
    '<userTask id="second" flowable:candidateGroups="compliance" countersign:differentFrom="first"/>';
  twoPeople = await t.deploy(sketch.userTasks('first'), second, 'start -> first -> second');
});
afterAll(() => t.close());

const act = (caller, task, action, assignee) =>
  t.engine.tasks.act(caller, task, { action, assignee }).then(
    () => 'done',
    (error) => error.code ?? error.kind,
  );
const inbox = async (caller, query) =>
  (await t.engine.list(caller, 'openTasks', query)).data.map(({ id }) => id);

async function firstTask() {
  const id = await t.start(twoPeople);
  return { id, task: await t.taskAt(id, 'first') };
}

test.each([
  ['a candidate claims', officer1, 'claim', 'officer-1', 'done'],
  ['a supervisor claims for another', supervisor, 'claim', 'officer-1', 'done'],
  ['an officer cannot claim for another', officer2, 'claim', 'officer-1', 'not-allowed'],
  ['an officer cannot assign', officer2, 'assign', 'officer-2', 'not-allowed'],
  ['who is no candidate cannot complete', modeller, 'complete', undefined, 'not-candidate'],
  ['a stranger does not find it', person('client', 'payments'), 'complete', undefined, 'not-found'],
  [
    'an auditor cannot, even as a candidate',
    person('both', 'auditors', 'compliance'),
    'complete',
    undefined,
    'read-only',
  ],
  ['nobody resolves what was not delegated', officer1, 'resolve', undefined, 'not-delegated'],
])('%s', async (_name, caller, action, assignee, result) => {
  expect(await act(caller, (await firstTask()).task, action, assignee)).toBe(result);
});

test('a claimed task leaves the inbox of its group until it is given back', async () => {
  const { id, task } = await firstTask();
  const offered = () => inbox(officer2, { candidateUser: 'officer-2', processInstanceId: id });
  await act(officer1, task, 'claim', 'officer-1');
  expect(await offered()).toEqual([]);
  expect(await act(officer2, task, 'complete')).toBe('taken');
  expect(await act(officer2, task, 'unclaim')).toBe('not-allowed');
  expect(await act(officer1, task, 'unclaim')).toBe('done');
  expect(await offered()).toEqual([task]);
});

test('F23: after a task is reassigned, its first assignee is refused, and history names who acted', async () => {
  const { id, task } = await firstTask();
  await act(officer1, task, 'claim', 'officer-1');
  await act(supervisor, task, 'assign', 'officer-2');
  expect([await act(officer1, task, 'complete'), await act(officer2, task, 'complete')]).toEqual([
    'taken',
    'done',
  ]);
  const { entries, refusedAttempts } = await t.engine.auditTrail(auditor, id);
  expect(entries.map(({ actor }) => actor)).toEqual(['modeller', 'officer-1', 'supervisor', 'officer-2']);
  expect(refusedAttempts).toMatchObject([{ actor: 'officer-1', refusal: 'officer-2 has this task.' }]);
});

describe('F24: whoever did the first task', () => {
  test.each([
    [officer1, 'claim'],
    [officer1, 'complete'],
    [supervisor, 'claim'],
    [supervisor, 'assign'],
    [officer2, 'delegate'],
  ])('does not get the second when %j tries to %s', async (caller, action) => {
    const { id, task } = await firstTask();
    await t.complete(task, officer1);
    expect(await act(caller, await t.taskAt(id, 'second'), action, 'officer-1')).toBe('different-person');
  });

  test('as a delegate is kept from the second too', async () => {
    const { id, task } = await firstTask();
    await act(officer1, task, 'delegate', 'officer-2');
    expect([await act(officer2, task, 'complete'), await act(officer1, task, 'complete')]).toEqual([
      'delegated',
      'taken',
    ]);
    expect([await act(officer2, task, 'resolve'), await act(officer1, task, 'complete')]).toEqual([
      'done',
      'done',
    ]);
    expect(await t.rows('openTasks', id)).toMatchObject([{ excludedUsers: ['officer-2', 'officer-1'] }]);
    expect(await act(officer2, await t.taskAt(id, 'second'), 'complete')).toBe('different-person');
  });

  test('F25: cannot complete it even if the model assigns it to them', async () => {
    const second = '<userTask id="second" flowable:assignee="${next}" countersign:differentFrom="first"/>';
    const id = await t.run(sketch.userTasks('first'), second, 'start -> first -> second');
    await t.complete(await t.taskAt(id, 'first'), officer1, { next: 'officer-1' });
    const task = await t.taskAt(id, 'second');
    expect(await inbox(officer1, { assignee: 'officer-1', processInstanceId: id })).toEqual([task]);
    expect((await t.rows('historicTasks', id))[1].assignee).toBe('officer-1');
    expect(await act(officer1, task, 'complete')).toBe('different-person');
  });
});

test('F22: an inbox over 50 groups pages in order, with each task once', async () => {
  const groups = Array.from({ length: 50 }, (_, n) => `desk-${n}`);
  const clerk = person('clerk', ...groups);
  const key = await t.deploy(
    '<userTask id="a" flowable:candidateGroups="${groups}" flowable:dueDate="${due}" flowable:priority="${rank}"/>',
    'start -> a',
  );
  for (let n = 0; n < 25; n++) {
    await t.start(key, { groups: groups.slice(n, n + 3), due: `P${((n * 7) % 25) + 1}D`, rank: n % 4 });
  }
  await t.start(key, { groups: ['elsewhere'], due: 'P1D', rank: 1 });

  for (const [sort, order] of [
    ['dueDate', 'asc'],
    ['priority', 'desc'],
    ['createTime', 'desc'],
    ['name', 'asc'],
  ]) {
    const pages = await Promise.all(
      [0, 10, 20].map((start) =>
        t.engine.list(clerk, 'openTasks', { candidateOrAssigned: 'clerk', sort, order, start }),
      ),
    );
    expect(pages.map(({ total }) => total)).toEqual([25, 25, 25]);
    expect(pages.flatMap(({ data }) => data.map(({ id }) => id))).toEqual(
      await inbox(clerk, { sort, order, size: 100 }),
    );
  }
  expect(await inbox(clerk, { candidateUser: 'clerk', minimumPriority: 3 })).toHaveLength(6);
  expect(await inbox(clerk, { candidateGroup: 'elsewhere' })).toEqual([]);
});

test('counting an inbox stops well past the page, and says so', async () => {
  const tasks = Array.from({ length: 1_100 }, (_, n) => [
    `<userTask id="a${n}" flowable:candidateGroups="many"/>`,
    `start -> a${n}`,
  ]);
  const id = await t.run(...tasks.flat());
  const page = (query) => t.engine.list(auditor, 'openTasks', query);
  expect(await page({ candidateGroup: 'many' })).toMatchObject({ total: 1_011, totalIsLowerBound: true });
  expect(await page({ candidateGroup: 'many', start: 500 })).toMatchObject({ total: 1_100 });
  expect(await page({ processInstanceId: id })).toMatchObject({ total: 1_100 });
});
