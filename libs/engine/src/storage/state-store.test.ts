import { Tokens, sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { TestEngines, auditor, person, serviceTask } from '../testing/test-engines.js';

const { userTasks, multiInstance } = sketch;
let t;
beforeAll(async () => {
  t = await TestEngines.open();
});
afterAll(() => t.close());

test('layers of tokens answer as one plain table would, and never alter those below', () => {
  const change = fc.record({ id: fc.integer({ min: 1, max: 30 }), goes: fc.boolean(), joins: fc.boolean() });
  const check = (batches) => {
    const table = new Map();
    const versions = [];
    let tokens;
    for (const batch of batches) {
      tokens = new Tokens(tokens);
      for (const { id, goes, joins } of batch) {
        const token = { id, parentId: id % 3, elementId: 'e', phase: joins ? 'joining' : 'active' };
        tokens.put(id, goes ? null : token);
        if (goes) table.delete(id);
        else table.set(id, token);
      }
      tokens = tokens.compacted();
      versions.push([tokens, [...table.values()].sort((a, b) => a.id - b.id)]);
    }
    for (const [layer, all] of versions) {
      const inOne = all.filter(({ parentId }) => parentId === 1);
      expect([layer.all(), layer.size, layer.countIn(1)]).toEqual([all, all.length, inOne.length]);
      expect(layer.with('joining in 1')).toEqual(inOne.filter(({ phase }) => phase === 'joining'));
    }
  };
  fc.assert(fc.property(fc.array(fc.array(change, { size: 'medium' })), check), { seed: 1, numRuns: 50 });
});

test('a long sequence is worked through on two nodes, and no command writes its lists again', async () => {
  const voters = Array.from({ length: 60 }, (_, n) => `voter ${n}`);
  const key = await t.deploy(
    `<userTask id="vote" flowable:assignee="\${voter}">
      <multiInstanceLoopCharacteristics isSequential="true" flowable:collection="voters" flowable:elementVariable="voter">
        <extensionElements><flowable:variableAggregation target="votes"><variable source="voter"/></flowable:variableAggregation></extensionElements>
      </multiInstanceLoopCharacteristics></userTask>`,
    userTasks('after'),
    'start -> vote -> after',
  );
  const id = await t.start(key, { voters });
  const nodes = [t.engine, (await t.addNode()).engine];
  for (const [n, voter] of voters.entries()) {
    await t.complete(await t.taskAt(id, 'vote'), person(voter), {}, nodes[n % 3 ? 0 : 1]);
    if (n !== 50) continue;
    const written = await t.db.query(
      `SELECT part FROM tokens WHERE root_id = $1 AND part <> '' AND seq = (SELECT audit_seq FROM instances WHERE id = $1)`,
      [id],
    );
    expect(written.map(({ part }) => part).sort()).toEqual(['doneBy 48', 'gathered 48']);
  }
  const variables = await (await t.addNode()).engine.variables.list(auditor, id);
  expect(variables.find(({ name }) => name === 'votes').value).toEqual(voters.map((voter) => ({ voter })));
});

test("a large instance's exclusive jobs run one at a time, and one that fails holds up no other", async () => {
  const seen = [];
  let running = 0;
  t.work.each = async ({ getVariable }) => {
    seen.push(++running);
    await Promise.resolve();
    running--;
    if (getVariable('loopCounter') % 20 === 0) throw new Error('not now');
  };
  const id = await t.run(serviceTask('each', 'flowable:async="true"', multiInstance(50)), 'start -> each');
  expect(await t.db.query('SELECT FROM jobs WHERE root_id = $1 AND NOT in_line', [id])).toHaveLength(1);
  t.engine.startJobs();
  await eventually(async () => {
    expect([(await t.rows('asyncJobs', id)).length, (await t.rows('timerJobs', id)).length]).toEqual([0, 3]);
  });
  expect(seen).toEqual(Array(50).fill(1));
});
