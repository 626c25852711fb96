import { BpmnError, sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, modeller, officer1, operator, serviceTask } from '../testing/test-engines.js';

let t;
beforeAll(async () => void (t = await TestEngines.open()));
afterAll(() => t.close());

const caught = (task) =>
  t.run(
    task,
    '<boundaryEvent id="oops" attachedToRef="a"><errorEventDefinition/></boundaryEvent>',
    sketch.userTasks('after'),
    'start -> a',
    'oops -> after',
  );
const external = (topic, more = '') =>
  `<serviceTask id="a" camunda:type="external" camunda:topic="${topic}" ${more}/>`;
const worker = (workerId) => ({ caller: operator, workerId });
const take = (topic, workerId = 'one') =>
  t.engine.externalJobs.acquire(worker(workerId), { topic, lockMs: 60_000, count: 1 });

test('a handler, a script and a worker can each end in a business error', async () => {
  t.work.a = ({ data }) => {
    void data.add('Kept', {});
    throw new BpmnError('LATE');
  };
  const ids = [
    await caught(serviceTask('a')),
    await caught(
      '<scriptTask id="a" scriptFormat="js"><script>throw new org.flowable.engine.delegate.BpmnError("LATE")</script></scriptTask>',
    ),
    await caught(external('late')),
  ];
  await t.engine.externalJobs.finish(worker('one'), (await take('late'))[0].id, [], 'LATE');
  for (const id of ids) expect(await t.openTasks(id)).toEqual(['after']);
  expect((await t.engine.list(modeller, 'records', { type: 'Kept' })).total).toBe(1);
});

test('a worker whose lock ran out loses the job, and the next gets the same key', async () => {
  await t.run(external('slow'), 'start -> a');
  const [first] = await take('slow');
  t.skip(61_000);
  expect(await take('slow', 'two')).toMatchObject([{ id: first.id, idempotencyKey: first.idempotencyKey }]);
  await expect(t.engine.externalJobs.finish(worker('one'), first.id, [])).rejects.toThrow(
    'does not hold a lock',
  );
  await t.engine.externalJobs.release(worker('two'));
  expect(await take('slow')).toMatchObject([{ id: first.id }]);
});

test("a task's listeners hear its life in order, and cannot rename who completed it", async () => {
  const heard = [];
  t.work.a = ({ task }) => {
    heard.push(task.getEventName());
    if (task.getAssignee()) task.setAssignee('somebody-else');
  };
  const task = `<userTask id="a" flowable:candidateGroups="compliance">
    <extensionElements><flowable:taskListener event="all" class="work"/></extensionElements></userTask>`;
  const done = await t.run(task, 'start -> a');
  const stop = '<endEvent id="stop"><terminateEventDefinition/></endEvent>';
  const dropped = await t.run(task, sketch.userTasks('b'), stop, 'start -> a', 'start -> b -> stop');
  await t.complete(await t.taskAt(done, 'a'), officer1);
  await t.complete(await t.taskAt(dropped, 'b'));
  expect(heard).toEqual(['create', 'create', 'assignment', 'complete', 'delete']);
  expect((await t.rows('historicTasks', done))[0].assignee).toBe('officer-1');
});

test('the job with the highest priority is taken first', async () => {
  await t.run(external('ranked'), 'start -> a');
  const urgent = await t.run(external('ranked', 'camunda:taskPriority="5"'), 'start -> a');
  expect(await take('ranked')).toMatchObject([{ processInstanceId: urgent }]);
});
