import { sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, gate, operator, serviceTask } from '../testing/test-engines.js';

let t;
beforeAll(async () => {
  t = await TestEngines.open();
});
afterAll(() => t.close());

test('slow calls past the limit are refused, even optional ones, and people still work', async () => {
  const waiting = await t.run(sketch.userTasks('a', 'b'), 'start -> a -> b');
  const queued = await t.run('<task id="a" flowable:async="true"/>', serviceTask('s'), 'start -> a -> s');
  const key = await t.deploy(serviceTask('slow', 'countersign:optional="true"'), 'start -> slow');
  const { opened, open } = gate();
  t.work.slow = () => opened;
  const refused = [];
  const starts = Array.from({ length: 30 }, () => t.start(key).catch(({ kind }) => void refused.push(kind)));
  try {
    await eventually(() => expect(refused).toEqual(Array(22).fill('overloaded')));
    await t.complete(await t.taskAt(waiting, 'a'));
    expect(await t.openTasks(waiting)).toEqual(['b']);

    const [{ id, retries }] = await t.rows('asyncJobs', queued);
    await expect(t.engine.jobs.execute(operator, id)).rejects.toMatchObject({ kind: 'overloaded' });
    expect(await t.rows('asyncJobs', queued)).toMatchObject([{ retries }]);
  } finally {
    open();
  }
  expect((await Promise.all(starts)).filter(Boolean)).toHaveLength(8);
});

test('a burst of quick calls waits its turn', async () => {
  const key = await t.deploy(serviceTask('quick'), 'start -> quick');
  expect(new Set(await Promise.all(Array.from({ length: 30 }, () => t.start(key)))).size).toBe(30);
});
