import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, auditor, gate, modeller, officer1, serviceTask } from '../testing/test-engines.js';

let t;
beforeAll(async () => void (t = await TestEngines.open()));
afterAll(() => t.close());

const script = (id, source, attributes = '') =>
  `<scriptTask id="${id}" scriptFormat="javascript" ${attributes}><script><![CDATA[${source}]]></script></scriptTask>`;
const run = (source) => t.run(script('a', source), 'start -> a');
const values = async (type) =>
  (await t.engine.list(auditor, 'records', { type })).data.map(({ value }) => value);
const deployType = (name, schema) =>
  t.engine.deployments.deploy(modeller, name, [
    { name: `${name}.schema.json`, content: Buffer.from(JSON.stringify(schema)) },
  ]);

test('T17: a record that breaks its schema or a unique key fails the activity, naming the field', async () => {
  await deployType('Payee', {
    required: ['iban'],
    properties: { iban: { type: 'string', pattern: '^(A+)+$' } },
    'x-unique': ['iban'],
  });
  await run('data.add("Payee", { iban: "A" })');
  await expect(run('data.add("Payee", {})')).rejects.toThrow('its field "iban" is required');
  await expect(run('data.add("Payee", { iban: "A".repeat(99) + "!" })')).rejects.toThrow(
    'its field "iban" must match',
  );
  await expect(run('data.add("Payee", { iban: "AA" }); data.add("Payee", { iban: "A" })')).rejects.toThrow(
    'Another Payee has this "iban"',
  );
  expect(await values('Payee')).toEqual([{ iban: 'A' }]);

  await run(`const [{ id }] = data.find("Payee", { iban: "A" });
    data.update("Payee", id, { note: 1 });
    try { data.add("Payee", { iban: "A" }) } catch { data.update("Payee", id, { iban: "AA" }) }
    data.remove("Payee", data.add("Payee", { iban: "A" }));
    data.add("Payee", { iban: "A" })`);
  expect(await values('Payee')).toEqual([{ iban: 'AA', note: 1 }, { iban: 'A' }]);
});

test('a key that the records already break is refused, and so is a schema without end', async () => {
  await run('data.add("Twin", { n: 1 }); data.add("Twin", { n: 1 })');
  await expect(deployType('Twin', { 'x-unique': ['n'] })).rejects.toThrow('have the same n');
  await expect(
    deployType('Loop', { $ref: '#/$defs/a', $defs: { a: { $ref: '#/$defs/a' } } }),
  ).rejects.toThrow('100 deep');
});

test('T18: a reader sees nothing uncommitted', async () => {
  const [written, go] = [gate(), gate()];
  t.work.hold = () => (written.open(), go.opened);
  const running = t.run(script('a', 'data.add("Early", {})'), serviceTask('hold'), 'start -> a -> hold');
  await written.opened;
  expect(await values('Early')).toEqual([]);
  go.open();
  await running;
  expect(await values('Early')).toEqual([{}]);
  await expect(t.engine.list(officer1, 'records', { type: 'Early' })).rejects.toThrow('read records');
});

test('T18: instances on two nodes update one record, and no update is lost', async () => {
  await run('data.add("Counter", { n: 0 })');
  const bump = script(
    'a',
    'const [{ id, value }] = data.find("Counter"); data.update("Counter", id, { n: value.n + 1 })',
  );
  const definition = await t.deploy(bump, sketch.userTasks('next'), 'start -> a -> next');
  const engines = [t.engine, (await t.addNode()).engine];
  await Promise.all(
    [0, 1, 0, 1, 0, 1].map((node) => engines[node].instances.start(modeller, { by: 'key', definition })),
  );
  expect(await values('Counter')).toEqual([{ n: 6 }]);
});
