import { readFileSync } from 'node:fs';
import { sketch } from '@countersign/bpmn';
import { Unhandleable } from '@countersign/seam';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { exportCase } from './case-export.js';
import { auditor, modeller, officer1, openTestSide, person, supervisor } from './testing/test-side.js';

const second = person('modeller-2', 'modellers');
let t, deployments;
let sagas = 0;
beforeAll(async () => {
  t = await openTestSide();
  ({ deployments } = t.engine);
});
afterAll(() => t.close());

const CHAIN = readFileSync(new URL('../../../models/risk-review.chain.dmn', import.meta.url), 'utf8');
const file = (name, text) => ({ name, content: Buffer.from(text) });
const process = (key, ...parts) => file(`${key}.bpmn`, sketch.diagram(key, ...parts));
const task = (id, more = '') => `<userTask id="${id}" flowable:candidateGroups="compliance" ${more}/>`;
const plain = (key, id = 'vote', more = '') => process(key, task(id, more), `start -> ${id}`);
const table = (key, group) =>
  file(`${key}.dmn`, CHAIN.replaceAll('risk-review-chain', key).replace('compliance', group));
const schema = (type, text = '{"type":"object"}') => file(`${type}.schema.json`, text);
const form = (label) =>
  file('note.form', JSON.stringify({ id: 'note', components: [{ type: 'textfield', key: 'a', label }] }));

const deploy = (...files) => deployments.deploy(modeller, 'test', files);
const stateOf = async (id) => (await t.engine.catalogue.change(auditor, id)).state;
const tasksOf = async (id) => (await t.casesOf(id))[0].tasks;
async function ask(model) {
  const id = `saga-${++sagas}`;
  await t.request(id, { model, requiredPeople: 1 });
  return id;
}

test('beside the shipped models, a model that no saga depends on is live at once, with all its parts', async () => {
  for (const version of ['a', 'b'])
    expect(
      await stateOf(await deploy(plain('free', version), table('free-table', version), schema('Free'))),
    ).toBe('live');
});

test('even a first version answers no saga until a second person has approved it', async () => {
  const id = await deploy(plain('own'));
  await expect(ask('own')).rejects.toThrow(Unhandleable);
  await expect(deployments.approve(modeller, id)).rejects.toThrow('other than its author');
  await deployments.approve(second, id);
  expect(await tasksOf(await ask('own'))).toHaveLength(1);
  expect(await stateOf(await deploy(plain('own', 'other')))).toBe('proposed');
});

test('what a review calls, asks and writes changes only with a second person, and an open case keeps its own', async () => {
  const rule = `<businessRuleTask id="rule" xmlns:c="http://camunda.org/schema/1.0/bpmn" c:decisionRef="deep-table"
    c:mapDecisionResult="singleResult" c:resultVariable="chain"/>`;
  const script =
    '<scriptTask id="write" scriptFormat="javascript"><script>data.add("Seen", {})</script></scriptTask>';
  const inner = (id) =>
    process('inner', rule, script, task(id, 'name="${chain.first}"'), `start -> rule -> write -> ${id}`);
  const call = '<callActivity id="call" calledElement="inner" flowable:inheritVariables="true"/>';
  const parts = [
    await deploy(table('deep-table', 'old')),
    await deploy(schema('Seen')),
    await deploy(inner('before')),
  ];
  const outer = await deploy(process('deep', task('vote'), call, 'start -> vote -> call'));
  await expect(deployments.approve(second, outer, parts.slice(1))).rejects.toThrow("'deep-table'");
  await deployments.approve(second, outer, parts);
  const open = await ask('deep');

  const changes = [
    await deploy(table('deep-table', 'new')),
    await deploy(inner('after')),
    await deploy(schema('Seen')),
  ];
  expect(await Promise.all(changes.map(stateOf))).toEqual(['proposed', 'proposed', 'proposed']);
  const meanwhile = await ask('deep');
  for (const id of changes) await deployments.approve(supervisor, id);
  const next = await ask('deep');

  for (const id of [open, meanwhile, next]) await t.vote(id, officer1, 'approve');
  const { data } = await t.engine.list(auditor, 'openTasks', {
    processDefinitionKey: 'inner',
    sort: 'createTime',
  });
  expect(data.map(({ taskDefinitionKey, name }) => `${taskDefinitionKey} ${name}`)).toEqual([
    'before old',
    'before old',
    'after new',
  ]);
  const followed = async (id) =>
    (await exportCase(t.side, auditor, id)).instances[0].deployments.map((each) => each.id);
  expect(await followed(open)).toEqual([parts[0], parts[2], outer]);
  expect(await followed(next)).toEqual([outer, changes[0], changes[1]]);
});

test('nobody approves a model that has inherited their own form', async () => {
  const formed = plain('formed', 'a', 'flowable:formKey="note"');
  const first = await deployments.deploy(second, 'test', [formed, form('Misleading')]);
  const id = await deploy(formed);
  await expect(deployments.approve(second, id, [first])).rejects.toThrow('your own work');
  await deployments.approve(supervisor, id, [first]);
  const proposal = await t.engine.catalogue.change(auditor, await deploy(formed, form('Plain')));
  expect([proposal.state, proposal.before[1].text, proposal.files[1].text]).toEqual([
    'proposed',
    expect.stringContaining('Misleading'),
    expect.stringContaining('Plain'),
  ]);
});

test('of two proposals from one version, only the first to be approved goes live', async () => {
  const shipped = (await t.engine.catalogue.model(auditor, 'decision', 'risk-review-chain')).deploymentId;
  const proposals = [
    await deploy(table('risk-review-chain', 'a')),
    await deploy(table('risk-review-chain', 'b')),
  ];
  const results = await Promise.allSettled(proposals.map((id) => deployments.approve(second, id)));
  expect(results.map(({ reason }) => reason?.kind).sort()).toEqual(['conflict', undefined]);
  const stale = deployments.deploy(modeller, 'test', [table('risk-review-chain', 'c')], {
    basedOn: [shipped],
  });
  await expect(stale).rejects.toThrow('this would undo it');
});

test('a refused proposal never runs, and the trail has it and the attempts on it', async () => {
  const id = await deploy(table('sanctions-review-chain', 'lax'));
  await expect(deployments.refuse(auditor, id, 'No')).rejects.toThrow('change nothing');
  await deployments.refuse(second, id, 'Too lax');
  await expect(deployments.approve(supervisor, id)).rejects.toMatchObject({ kind: 'not-found' });
  expect(await t.engine.catalogue.change(auditor, id)).toMatchObject({
    state: 'refused',
    refusal: 'Too lax',
  });
  const { items } = await t.engine.audit.page({
    subject: `deployments/${id}`,
    before: 1e9,
    limit: 9,
    byPeople: false,
  });
  expect(items.map(({ actor, events }) => `${actor} ${events[0].type}`).reverse()).toEqual([
    'modeller deployed',
    'auditor refused',
    'modeller-2 proposal-refused',
  ]);
});

test('retention keeps every review, and the trail stays whole after all of the above', async () => {
  const id = await ask('own');
  await t.vote(id, officer1, 'approve');
  const { id: free } = await t.engine.instances.start(modeller, { by: 'key', definition: 'free' });
  await t.engine.instances.delete(modeller, free, 'Done');
  expect(await t.engine.retention.purge(Date.now() + 1_000)).toBe(1);
  expect((await t.engine.list(auditor, 'historicTasks', { processBusinessKey: id })).total).toBe(1);
  await t.engine.audit.seal();
  expect((await t.engine.audit.verify()).breaks).toEqual([]);
});
