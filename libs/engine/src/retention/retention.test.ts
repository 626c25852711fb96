import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, auditor, officer1, operator } from '../testing/test-engines.js';
import { Retention } from './retention.js';

let t;
beforeAll(async () => void (t = await TestEngines.open()));
afterAll(() => t.close());

test('F21: two nodes purge an instance larger than the batch, and leave the live, the guarded and the audit trail', async () => {
  const steps = Array.from({ length: 20 }, (_, at) => `step${at}`);
  const parts = [
    sketch.userTasks('first'),
    ...steps.map((id) => `<task id="${id}"/>`),
    ['start', 'first', ...steps].join(' -> '),
  ];
  const [ended, live, guarded] = [await t.run(...parts), await t.run(...parts), await t.run(...parts)];
  const { processDefinitionId } = await t.engine.get(auditor, 'historicInstances', guarded);
  await t.db.query('INSERT INTO guarded_models VALUES ($1, false)', [processDefinitionId.split(':')[0]]);
  for (const id of [ended, guarded]) {
    const task = await t.taskAt(id, 'first');
    await t.engine.notes.add(officer1, task, { kind: 'comment', message: 'Seen' });
    await t.engine.drafts.save(officer1, task, []);
    await t.complete(task);
  }

  const nodes = [t.db, (await t.addNode()).db].map((db) => new Retention({ db }, 3));
  expect(await nodes[0].purge(Date.now() - 3_600_000)).toBe(0);
  await Promise.all(nodes.map((node) => node.purge(Date.now() + 1_000)));

  const left = await t.db.query(
    'SELECT instance_id AS id FROM activities UNION SELECT root_id FROM tasks UNION SELECT root_id FROM task_notes UNION SELECT root_id FROM task_drafts',
  );
  expect(left.map(({ id }) => id).sort()).toEqual([live, guarded]);
  expect(await t.rows('historicInstances', ended)).toEqual([]);
  expect(await t.engine.auditTrail(auditor, ended)).toMatchObject({ whole: true, entries: { length: 3 } });
  await expect(t.engine.retention.delete(operator, guarded)).rejects.toThrow('is kept');
  await expect(t.engine.retention.delete(operator, live)).rejects.toThrow('has ended');
});
