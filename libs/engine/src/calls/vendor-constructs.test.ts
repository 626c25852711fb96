import { sketch } from '@countersign/bpmn';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, auditor, operator, serviceTask } from '../testing/test-engines.js';

const { boundary, event, timer, userTasks } = sketch;
let t;
beforeAll(async () => {
  t = await TestEngines.open();
  const handlers = {
    work: (context) => t.work[context.elementId]?.(context),
    'connector:rates': ({ fields }) => ({ response: `rate of ${fields.pair}` }),
  };
  Object.assign(t, await t.addNode({ handlers }));
});
afterAll(() => t.close());

const inside = (...parts) => `<extensionElements>${parts.join('')}</extensionElements>`;
const script = (source, attributes = '') =>
  `<scriptTask id="sum" scriptFormat="javascript" ${attributes}><script>${source}</script></scriptTask>`;
const through = async (xml, id, variables) =>
  t.start(await t.deploy(xml, userTasks('last'), `start -> ${id} -> last`), variables);
async function variablesOf(id) {
  const { variables } = await t.engine.get(auditor, 'historicInstances', id, {
    includeProcessVariables: true,
  });
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

test("a script's error names the script and the line", async () => {
  await expect(through(script('const a = 1;\n\nmissing + a'), 'sum')).rejects.toThrow(
    /sum.*missing.* not defined \(line 3 of the script\)/,
  );
  await expect(through(script('1;\nexecution.fly()'), 'sum')).rejects.toThrow(
    /not a function \(line 2 of the script\)/,
  );
});

test("a script may keep its globals, and use Java's lists and maps", async () => {
  const source = `var list = new java.util.ArrayList(); list.add(a + 1);
    var map = new (Java.type('java.util.HashMap'))(); map.put('same', 'x'.equals('x'));
    execution.setTransientVariable('brief', 1);`;
  const id = await through(script(source, 'flowable:autoStoreVariables="true"'), 'sum', { a: 1 });
  expect(await variablesOf(id)).toEqual({ a: 1, list: [2], map: { same: true } });
});

test('a connector is a handler, with mappings of its own', async () => {
  const connector = `<camunda:connector><camunda:connectorId>rates</camunda:connectorId><camunda:inputOutput>
    <camunda:inputParameter name="pair">EUR/\${to}</camunda:inputParameter>
    <camunda:outputParameter name="rate">\${response}</camunda:outputParameter></camunda:inputOutput></camunda:connector>`;
  const id = await through(`<serviceTask id="ask">${inside(connector)}</serviceTask>`, 'ask', { to: 'CHF' });
  expect(await variablesOf(id)).toEqual({ to: 'CHF', rate: 'rate of EUR/CHF' });
});

test.each([
  ['', '${!done}', 2],
  ['loopMaximum="1"', '${!done}', 1],
  ['testBefore="true"', '${done}', 0],
])('a standard loop %s while %s asks %i times', async (attributes, condition, times) => {
  const loop = `<standardLoopCharacteristics ${attributes}><loopCondition>${condition}</loopCondition></standardLoopCharacteristics>`;
  const id = await through(`<userTask id="a" flowable:candidateGroups="compliance">${loop}</userTask>`, 'a', {
    done: false,
  });
  for (let asked = 1; asked <= times; asked++)
    await t.complete(await t.taskAt(id, 'a'), undefined, { done: asked === 2 });
  expect(await t.openTasks(id)).toEqual(['last']);
});

test('a triggerable task runs its code, and then waits', async () => {
  t.work.send = ({ setVariable }) => setVariable('sent', true);
  const id = await through(serviceTask('send', 'flowable:triggerable="true"'), 'send');
  expect([await variablesOf(id), await t.openTasks(id)]).toEqual([{ sent: true }, []]);
  const waiting = (await t.rows('executions', id)).find(({ activityId }) => activityId === 'send');
  await t.engine.events.deliver(operator, waiting.id, { kind: 'trigger' });
  expect(await t.openTasks(id)).toEqual(['last']);
});

test('a mapped exception is a BPMN error, and any other a failure', async () => {
  const key = await t.deploy(
    serviceTask(
      'check',
      '',
      inside('<flowable:mapException errorCode="RANGE">com.example.RangeError</flowable:mapException>'),
    ),
    boundary('caught', 'check', event('error', 'RANGE')) + userTasks('repair'),
    'start -> check',
    'caught -> repair',
  );
  t.work.check = () => Promise.reject(new RangeError('Too far'));
  expect(await t.openTasks(await t.start(key))).toEqual(['repair']);
  t.work.check = () => Promise.reject(new TypeError('Broken'));
  await expect(t.start(key)).rejects.toThrow('Broken');
});

test("a task's timeout listener runs when its timer fires, and the task stays", async () => {
  const listener = `<camunda:taskListener event="timeout" expression="\${task.setAssignee('chief')}">${timer('timeDuration', 'PT1H')}</camunda:taskListener>`;
  const id = await through(`<userTask id="a">${inside(listener)}</userTask>`, 'a');
  await t.engine.jobs.execute(operator, (await t.rows('timerJobs', id))[0].id);
  expect(await t.rows('openTasks', id)).toMatchObject([{ taskDefinitionKey: 'a', assignee: 'chief' }]);
});

test('a list of pauses is taken in order, and may come from a variable', async () => {
  t.work.flaky = () => Promise.reject(new Error('Away'));
  const cycle = inside('<camunda:failedJobRetryTimeCycle>${pauses}</camunda:failedJobRetryTimeCycle>');
  const id = await through(serviceTask('flaky', 'camunda:asyncBefore="true"', cycle), 'flaky', {
    pauses: 'PT1H,PT5H',
  });
  const jobs = () => t.db.query('SELECT id, attempts_left, run_at FROM jobs WHERE root_id = $1', [id]);
  for (const [left, hours] of [
    [2, 1],
    [1, 5],
  ]) {
    await expect(t.engine.jobs.execute(operator, (await jobs())[0].id)).rejects.toThrow('Away');
    const [job] = await jobs();
    expect([job.attempts_left, Math.round((job.run_at - Date.now()) / 3_600_000)]).toEqual([left, hours]);
  }
});

test('a worker is given, and gives back, only what its task maps', async () => {
  const mapped = inside(
    '<flowable:externalWorkerInParameter source="a" target="given"/><flowable:externalWorkerOutParameter source="answer" target="b"/>',
  );
  const id = await through(
    `<serviceTask id="far" flowable:type="external-worker" flowable:topic="far">${mapped}</serviceTask>`,
    'far',
    { a: 1, hidden: 2 },
  );
  const worker = { caller: operator, workerId: 'w' };
  const [job] = await t.engine.externalJobs.acquire(worker, { topic: 'far', lockMs: 60_000, count: 1 });
  expect(job.variables).toMatchObject([{ name: 'given', value: 1 }]);
  await t.engine.externalJobs.finish(worker, job.id, [
    { name: 'answer', value: 3 },
    { name: 'extra', value: 4 },
  ]);
  expect(await variablesOf(id)).toEqual({ a: 1, hidden: 2, b: 3 });
});

test('a variable listener fires on each change of its variable', async () => {
  const listener = inside('<flowable:variableListenerEventDefinition variableName="price"/>');
  const id = await t.start(
    await t.deploy(
      userTasks('a', 'look') + boundary('changed', 'a', listener, false),
      'start -> a',
      'changed -> look',
    ),
    { price: 1 },
  );
  for (const [name, value] of [
    ['other', 1],
    ['price', 2],
    ['price', 3],
  ])
    await t.engine.variables.set(operator, id, [{ name, value }]);
  expect(await t.openTasks(id)).toEqual(['a', 'look', 'look']);
});
