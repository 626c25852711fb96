import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines } from '../testing/test-engines.js';

let t;
beforeAll(async () => {
  t = await TestEngines.open();
});
afterAll(() => t.close());

const script = (source, attributes = '') =>
  `<scriptTask id="s" scriptFormat="javascript" ${attributes}><script>${source}</script></scriptTask>`;
const evaluating = (expression, attributes = '') =>
  `<serviceTask id="s" flowable:expression="${expression}" ${attributes}/>`;
const variablesAfter = async (task, variables) => {
  const id = await t.start(await t.deploy(task, 'start -> s'), variables);
  const rows = await t.rows('historicVariables', id);
  return Object.fromEntries(rows.map(({ variable }) => [variable.name, variable.value]));
};

test("a script's lists have Java's methods", async () => {
  const source = 'l.add(7); execution.setVariable("r", [l.size(), l.get(1), l.contains(7), l.isEmpty()])';
  expect((await variablesAfter(script(source), { l: [1] })).r).toEqual([2, 7, true, false]);
});

test("an expression's local variable hides the process's, and does not change it", async () => {
  const get = "${execution.getVariableLocal('a')}";
  const task = evaluating(
    `[${get}\${execution.setVariableLocal('a', 2)}${get}]`,
    'flowable:resultVariable="r"',
  );
  expect(await variablesAfter(task, { a: 1 })).toEqual({ a: 1, r: '[2]' });
});

test('an unknown method is not only called a missing handler', async () => {
  await expect(t.deploy(evaluating("${s.matches('a')}"), 'start -> s')).rejects.toThrow(
    'Nor do expressions have a method "matches"',
  );
});

test('a comment is no use of the idempotency key', async () => {
  const deploy = (source) => t.deploy(script(source, 'countersign:effect="external"'), 'start -> s');
  await expect(deploy('1 /* idempotencyKey */ // idempotencyKey')).rejects.toThrow('no idempotency key');
  await expect(deploy('"https://bank/" + ctx.idempotencyKey')).resolves.toBeDefined();
});

const listening = (inside) =>
  `<userTask id="s" flowable:candidateGroups="compliance"><extensionElements>${inside}</extensionElements></userTask>`;

test("a listener's script sets a task's properties by assigning to them", async () => {
  const source = 'task.assignee = "anna"; task.setPriority(7); task.name = task.assignee + task.priority';
  const id = await t.run(
    listening(
      `<camunda:taskListener event="create"><camunda:script scriptFormat="javascript">${source}</camunda:script></camunda:taskListener>`,
    ),
    'start -> s',
  );
  expect(await t.rows('openTasks', id)).toMatchObject([{ assignee: 'anna', priority: 7, name: 'anna7' }]);
});

test("a listener's expression reaches variables through its task", async () => {
  const listeners = [
    "task.setVariable('b', task.getVariable('a') + 1)",
    "task.execution.setVariable('all', task.getExecution().getVariables())",
  ].map((call) => `<flowable:taskListener event="create" expression="\${${call}}"/>`);
  expect(await variablesAfter(listening(listeners.join('')), { a: 1 })).toEqual({
    a: 1,
    b: 2,
    all: { a: 1, b: 2 },
  });
});
