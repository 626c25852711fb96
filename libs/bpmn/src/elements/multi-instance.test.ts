import { expect, test } from '@jest/globals';
import { diagram, multiInstance, subProcess, userTasks } from '../testing/diagram.js';
import { Instance } from '../testing/instance.js';

const voting = (sequential, voters) =>
  new Instance(
    diagram(
      'p',
      `<userTask id="vote" flowable:assignee="\${voter}" name="\${loopCounter} of \${nrOfInstances}">
        <multiInstanceLoopCharacteristics isSequential="${sequential}" flowable:collection="voters" flowable:elementVariable="voter">
          <completionCondition>\${nrOfCompletedInstances / nrOfInstances >= 0.6}</completionCondition>
        </multiInstanceLoopCharacteristics></userTask>`,
      userTasks('after'),
      'start -> vote -> after',
    ),
    { voters },
  );
const open = ({ run }) =>
  run.find(({ task }) => !!task).map(({ token: { task } }) => `${task.assignee}: ${task.name}`);

test('in parallel, each item has a task until enough are done', () => {
  const instance = voting(false, ['a', 'b', 'c']);
  expect(open(instance.complete('vote'))).toEqual(['b: 1 of 3', 'c: 2 of 3']);
  expect(instance.complete('vote').tasks).toEqual(['after']);
  expect(instance.run.root.variables()).toEqual({ voters: ['a', 'b', 'c'] });
});

test('in sequence, it keeps the list that it began with', () => {
  const instance = voting(true, ['a', 'b', 'c']);
  expect(open(instance.complete('vote', { voters: [] }))).toEqual(['b: 1 of 3']);
  expect(instance.complete('vote').tasks).toEqual(['after']);
});

test('an empty list is passed through, and too long a list or no list is an error', () => {
  expect(voting(false, []).tasks).toEqual(['after']);
  expect(() => voting(false, Array(5_001).fill('a'))).toThrow('at most 5000');
  expect(() => voting(false, 3)).toThrow('to be a list');
});

test.each([
  ['flowable:async', 3],
  ['camunda:asyncBefore', 1],
])('%s makes %i jobs for three instances', (attribute, count) => {
  expect(
    new Instance(diagram('p', `<task id="a" ${attribute}="true">${multiInstance(3)}</task>`, 'start -> a'))
      .jobs,
  ).toHaveLength(count);
});

test('an instance that was rolled back does not pass its idempotency key to another', () => {
  const keys = [];
  const inner = [
    multiInstance(2),
    userTasks('t'),
    '<serviceTask id="pay" flowable:class="h"/>',
    'sIn -> t -> pay',
  ];
  const instance = new Instance(
    diagram('p', subProcess('s', ...inner), 'start -> s'),
    {},
    ({ idempotencyKey }) => {
      if (keys.push(idempotencyKey) === 1) throw new Error('down');
      return {};
    },
  );
  expect(() => instance.complete('t')).toThrow('down');
  const { run } = instance;
  run.find(({ task }) => !!task)[1].complete();
  instance.settle(run).complete('t');
  expect(keys).toEqual(['one:pay:1.1.1', 'one:pay:1.2.1', 'one:pay:1.1.1']);
});

test('an aggregation lists what each instance gave, in the order of the instances', () => {
  const gathering = `<extensionElements><flowable:variableAggregation target="votes">
    <variable source="ok"/><variable sourceExpression="\${loopCounter}" target="n"/></flowable:variableAggregation></extensionElements>`;
  const loop = multiInstance(2).replace('<loopCardinality>', `${gathering}$&`);
  const instance = new Instance(
    diagram('p', `<userTask id="vote">${loop}</userTask>`, userTasks('after'), 'start -> vote -> after'),
  );
  const { run } = instance;
  const [, second] = run.find(({ task }) => !!task);
  second.setVariable('ok', false);
  second.complete();
  instance.settle(run).complete('vote', { ok: true });
  expect(instance.run.root.variables()).toEqual({
    votes: [
      { ok: true, n: 0 },
      { ok: false, n: 1 },
    ],
  });
});

test('a collection may be written as an element', () => {
  const collection =
    '<flowable:collection><flowable:expression>${voters}</flowable:expression></flowable:collection>';
  const loop = `<multiInstanceLoopCharacteristics><extensionElements>${collection}</extensionElements></multiInstanceLoopCharacteristics>`;
  const xml = diagram('p', `<userTask id="vote">${loop}</userTask>`, 'start -> vote');
  expect(new Instance(xml, { voters: ['a', 'b'] }).tasks).toEqual(['vote', 'vote']);
});
