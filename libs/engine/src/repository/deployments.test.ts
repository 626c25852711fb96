import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, auditor, modeller, officer1, operator, person } from '../testing/test-engines.js';

let t;
beforeAll(async () => void (t = await TestEngines.open()));
afterAll(() => t.close());

const file = (name, text, encoding) => ({ name, content: Buffer.from(text, encoding) });
const xmlOf = (key, task, attributes = '') =>
  sketch.diagram(
    key,
    `<userTask id="${task}" flowable:candidateGroups="compliance" ${attributes}/>`,
    `start -> ${task}`,
  );
const model = (key, ...rest) => file(`${key}.bpmn`, xmlOf(key, ...rest));
const deploy = (...files) => t.engine.deployments.deploy(modeller, 'test', files);
const versions = async (key) =>
  (await t.engine.list(auditor, 'definitions', { key })).data.map(({ version }) => version);

test('deployments at once get versions of their own, and a running instance keeps its version', async () => {
  await deploy(model('plain', 'old'));
  const id = await t.start('plain');
  await Promise.all([1, 2, 3].map(() => deploy(model('plain', 'new'))));
  expect(await versions('plain')).toEqual([1, 2, 3, 4]);
  expect(await t.openTasks(await t.start('plain'))).toEqual(['new']);
  await t.complete(await t.taskAt(id, 'old'));
  expect(await t.rows('runningInstances', id)).toEqual([]);
});

test('two nodes that start together ship a model once', async () => {
  const engines = [t.engine, (await t.addNode()).engine];
  await Promise.all(
    engines.map(({ deployments }) => deployments.ship('s', [model('shipped', 'a')], { review: false })),
  );
  expect(await versions('shipped')).toEqual([1]);
});

test('one person alone can neither replace, bypass nor remove a guarded model', async () => {
  const { deployments, instances } = t.engine;
  const lender = person('lender', 'lending');
  const forLenders = (task) => {
    const { name, content } = model('guarded', task);
    return {
      name,
      content: Buffer.from(
        content.toString().replace('<process ', '<process flowable:candidateStarterGroups="lending" '),
      ),
    };
  };
  await deployments.ship('g', [forLenders('strict')], { review: false });
  const id = await deploy(forLenders('lax'));
  const [first, second] = (await t.engine.list(auditor, 'definitions', { key: 'guarded' })).data;
  await expect(t.start('guarded')).rejects.toThrow('not among those who may start');
  const running = await t.start('guarded', {}, lender);
  expect(await t.openTasks(running)).toEqual(['strict']);
  await expect(t.engine.variables.set(modeller, running, [])).rejects.toThrow('only by its own tasks');
  await expect(instances.start(modeller, { by: 'id', definition: second.id })).rejects.toThrow(
    'No process definition is live',
  );
  await expect(deployments.approve(modeller, id)).rejects.toThrow('other than its author');
  await expect(deployments.approve(operator, id)).rejects.toThrow('Only modellers or');

  await deployments.approve(person('modeller-2', 'modellers'), id);
  expect(await t.openTasks(await t.start('guarded', {}, lender))).toEqual(['lax']);
  await expect(instances.start(modeller, { by: 'id', definition: first.id })).rejects.toThrow(
    'Only the latest',
  );
  await expect(deployments.delete(modeller, id, true)).rejects.toThrow('not deleted');
});

test('a version that comes without its form keeps the form of the version before', async () => {
  const form = { id: 'note', components: [{ type: 'textfield', key: 'note', validate: { required: true } }] };
  await deploy(model('formed', 'a', 'flowable:formKey="note"'), file('note.form', JSON.stringify(form)));
  await deploy(model('formed', 'b', 'flowable:formKey="note"'));
  const task = await t.taskAt(await t.start('formed'), 'b');
  await expect(t.complete(task, officer1, { other: 1 })).rejects.toMatchObject({
    problems: [{ field: 'other' }, { field: 'note', message: 'is required' }],
  });
});

test.each([
  ['utf16le', '\uFEFF'],
  ['latin1', '<?xml version="1.0" encoding="ISO-8859-1"?>'],
])('a file saved as %s keeps its accents', async (encoding, head) => {
  await deploy(file('a.bpmn', head + xmlOf(encoding, 'a', 'name="Prüfung"'), encoding));
  expect(await t.rows('openTasks', await t.start(encoding))).toMatchObject([{ name: 'Prüfung' }]);
});

test('one bad file refuses the whole deployment, and every problem is named', async () => {
  const unknown = file(
    'u.bpmn',
    sketch.diagram('u', '<serviceTask id="call" flowable:class="org.Missing"/>'),
  );
  await expect(
    deploy(model('good', 'a'), unknown, file('f.form', '{'), file('t.dmn', '')),
  ).rejects.toMatchObject({
    problems: [
      { field: 'u.bpmn', message: 'line 4, "call": No handler is registered as "org.Missing".' },
      { field: 'f.form' },
      { field: 't.dmn' },
    ],
  });
  expect(await versions('good')).toEqual([]);
});
