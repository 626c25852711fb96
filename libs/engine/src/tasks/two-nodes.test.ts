import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, officer1, officer2, person, supervisor } from '../testing/test-engines.js';

let t, other;
beforeAll(async () => {
  t = await TestEngines.open();
  other = await t.addNode();
});
afterAll(() => t.close());

test('F23, F24: what one node has done binds the other', async () => {
  const second = '<userTask id="b" flowable:candidateGroups="compliance" countersign:differentFrom="a"/>';
  const id = await t.run(sketch.userTasks('a'), second, 'start -> a -> b');
  const first = await t.taskAt(id, 'a');
  await t.engine.tasks.act(officer1, first, { action: 'claim', assignee: 'officer-1' });
  await other.engine.taskEdits.update(supervisor, first, { assignee: 'officer-2' });
  await expect(t.complete(first, officer1)).rejects.toMatchObject({ code: 'taken' });
  await t.complete(first, officer2);
  expect((await t.rows('historicTasks', id))[0].assignee).toBe('officer-2');

  const next = await t.taskAt(id, 'b');
  const refused = { code: 'different-person' };
  await expect(
    other.engine.taskEdits.update(supervisor, next, { assignee: 'officer-2' }),
  ).rejects.toMatchObject(refused);
  await expect(
    other.engine.tasks.act(officer1, next, { action: 'delegate', assignee: 'officer-2' }),
  ).rejects.toMatchObject(refused);
});

test('F22: the first page of 100,000 tasks over 50 groups reads a small part of them', async () => {
  const id = await t.run(sketch.userTasks('a'), 'start -> a');
  await t.db.query(
    `WITH made AS (
       INSERT INTO tasks (id, root_id, instance_id, created_at, token_id, priority, element_id)
       SELECT lpad(to_hex(n), 32, '0')::uuid, $1, $1, now(), n, 50, 'a' FROM generate_series(1, 100000) n RETURNING id, token_id)
     INSERT INTO inbox SELECT id, null, 50, 'g:desk-' || (token_id + also) % 50 FROM made, generate_series(0, (token_id < 100)::int) also`,
    [id],
  );
  await t.db.query('ANALYZE tasks, inbox, instances');
  const clerk = person('clerk', 'compliance', ...Array.from({ length: 50 }, (_, n) => `desk-${n}`));
  let rowsRead = 0;
  const rowsOf = (plan) =>
    (plan['Relation Name']
      ? (plan['Actual Rows'] + (plan['Rows Removed by Filter'] ?? 0)) * plan['Actual Loops']
      : 0) + (plan.Plans ?? []).reduce((sum, part) => sum + rowsOf(part), 0);
  const measured = {
    async query(statement, values) {
      const [explained] = await other.db.query(
        `EXPLAIN (ANALYZE, FORMAT JSON) ${statement.text ?? statement}`,
        values,
      );
      rowsRead += rowsOf(explained['QUERY PLAN'][0].Plan);
      return other.db.query(statement, values);
    },
  };
  const { data } = await other.engine.list(
    clerk,
    'openTasks',
    { candidateOrAssigned: 'clerk', size: 25 },
    measured,
  );
  expect(new Set(data.map((task) => task.id)).size).toBe(25);
  expect(rowsRead).toBeGreaterThan(25);
  expect(rowsRead).toBeLessThan(5_000);
}, 120_000);
