import { describe, expect, test } from '@jest/globals';
import { diagram, flows, timer, userTasks } from '../testing/diagram.js';
import { Instance } from '../testing/instance.js';

const HOUR = 3_600_000;
const start = (parts, ...rest) => new Instance(diagram('p', ...parts), ...rest);

describe('gateways', () => {
  const choice = [userTasks('a', 'b', 'c'), 'start -> g -> c', 'g -[n > 1]-> a', 'g -[n > 0]-> b'];

  test.each([
    ['exclusiveGateway', 2, ['a']],
    ['exclusiveGateway', 0, ['c']],
    ['inclusiveGateway', 2, ['a', 'b']],
    ['inclusiveGateway', 0, ['c']],
  ])('an %s with n = %i opens %j', (type, n, tasks) => {
    expect(start([`<${type} id="g" default="g-c"/>`, ...choice], { n }).tasks).toEqual(tasks);
  });

  test('with no way out, the step fails', () => {
    expect(() => start(['<exclusiveGateway id="g"/>', userTasks('a'), 'start -> g -[false]-> a'])).toThrow(
      '"g" failed: No outgoing flow',
    );
  });

  test('an inclusive join opens when the token that it waited for ends elsewhere', () => {
    const instance = start([
      '<inclusiveGateway id="join"/><exclusiveGateway id="or" default="or-away"/><endEvent id="away"/>',
      userTasks('a', 'b', 'after'),
      'start -> a -> join -> after',
      'start -> b -> or -[false]-> join',
      'or -> away',
    ]);
    expect(instance.complete('a').tasks).toEqual(['b']);
    expect(instance.complete('b').tasks).toEqual(['after']);
  });

  test('T21: a loop with no wait state is stopped', () => {
    expect(() => start(['<task id="a"/><task id="b"/>', 'start -> a -> b -> a'])).toThrow(
      '10000 steps without waiting',
    );
  });
});

describe('timers', () => {
  const boundary = (definition, attributes = '') =>
    `<boundaryEvent id="late" attachedToRef="a" ${attributes}>${definition}</boundaryEvent>`;

  test('one that interrupts closes the task, and completing the task removes the timer', () => {
    const parts = [
      userTasks('a', 'chase'),
      boundary(timer('timeDuration', '${wait}')),
      'start -> a',
      'late -> chase',
    ];
    const late = start(parts, { wait: 'PT2H' });
    expect(late.jobs).toMatchObject([{ dueAt: 2 * HOUR }]);
    expect(late.fire('late').tasks).toEqual(['chase']);
    expect(start(parts, { wait: 'PT2H' }).complete('a')).toMatchObject({ ended: true, jobs: [] });
  });

  test('a cycle that does not interrupt fires as often as it says', () => {
    const cycle = boundary(timer('timeCycle', 'R2/PT1H'), 'cancelActivity="false"');
    const instance = start([userTasks('a', 'chase'), cycle, 'start -> a', 'late -> chase']);
    expect(instance.fire('late').jobs).toMatchObject([{ dueAt: 2 * HOUR }]);
    expect(instance.fire('late')).toMatchObject({ tasks: ['a', 'chase', 'chase'], jobs: [] });
  });

  test('F15: interrupting a sub-process removes the token that waits at its join', () => {
    const inside = `<startEvent id="in"/><parallelGateway id="join"/>${userTasks('b')}${flows('in -> b -> join')}${flows('in -> join')}`;
    const instance = start([
      `<subProcess id="a">${inside}</subProcess>`,
      boundary(timer('timeDuration', 'PT1H')),
      'start -> a',
    ]);
    expect(instance.tasks).toEqual(['b']);
    expect(instance.fire('late').ended).toBe(true);
  });
});

describe('variables', () => {
  const mapped = (parameters) =>
    `<userTask id="a"><extensionElements><camunda:inputOutput>${parameters}</camunda:inputOutput></extensionElements></userTask>`;

  test('an input is local to its activity, and an output leaves it', () => {
    const task = mapped(
      '<camunda:inputParameter name="twice">${n * 2}</camunda:inputParameter><camunda:outputParameter name="out">${twice + 1}</camunda:outputParameter>',
    );
    const instance = start([task, userTasks('b'), 'start -> a -> b'], { n: 2 }).complete('a');
    expect(instance.run.root.variables()).toEqual({ n: 2, out: 5 });
  });

  test.each(['input', 'output'])('an %s mapping can neither hide nor change a fact', (direction) => {
    const task = mapped(`<camunda:${direction}Parameter name="amount">1</camunda:${direction}Parameter>`);
    expect(() => start([task, 'start -> a'], {}, undefined, { amount: '9' }).complete('a')).toThrow(
      'is a fact',
    );
  });

  test('one that is too long to name a person fails the task that would be assigned to it', () => {
    const parts = ['<userTask id="a" flowable:assignee="${who}"/>', 'start -> a'];
    expect(() => start(parts, { who: 'x'.repeat(256) })).toThrow('may have 255 characters');
  });

  test('an optional task that fails is undone alone, and the flow goes on', () => {
    const parts = [
      '<serviceTask id="a" flowable:class="a"/><serviceTask id="b" flowable:class="b" countersign:optional="true"/>',
      userTasks('c'),
      'start -> a -> b -> c',
    ];
    const instance = start(parts, {}, ({ elementId }) =>
      elementId === 'a' ? { a: 1 } : { b: 1, bad: '\0' },
    );
    expect(instance.run.root.variables()).toEqual({ a: 1 });
    expect(instance.tasks).toEqual(['c']);
    expect(instance.effects).toEqual(['call-handler', 'savepoint', 'call-handler', 'rollback-to-savepoint']);
  });
});

describe('sagas', () => {
  const send = (id) => `<sendTask id="${id}" countersign:saga="payment"/>`;

  test('S7: a result that comes early is kept, and consumed once', () => {
    const instance = start([
      send('send'),
      '<receiveTask id="wait"/>',
      userTasks('a', 'b'),
      'start -> send -> a -> wait -> b',
    ]);
    expect([instance.deliver('one:send:1', 'first'), instance.deliver('one:send:1', 'again')]).toEqual([
      true,
      false,
    ]);
    expect(instance.complete('a').tasks).toEqual(['b']);
    expect(instance.run.root.variable('sagaResult')).toBe('first');
  });

  test('S6: neither a replay nor the late result of an abandoned pass answers the next pass', () => {
    const instance = start([
      send('send'),
      `<receiveTask id="wait"/><boundaryEvent id="late" attachedToRef="wait">${timer('timeDuration', 'PT1H')}</boundaryEvent>`,
      'start -> send -> wait -> send',
      'late -> send',
    ]);
    instance.deliver('one:send:1', 'first');
    instance.fire('late');
    instance.deliver('one:send:1', 'replayed');
    instance.deliver('one:send:2', 'late');
    expect(instance.visits('send')).toBe(3);
    instance.deliver('one:send:3', 'third');
    expect(instance.visits('send')).toBe(4);
    expect(instance.run.root.variable('sagaResult')).toBe('third');
  });

  test('parallel branches each wait for their own saga', () => {
    const instance = start([
      send('sendA') + send('sendB'),
      '<receiveTask id="waitA"/><receiveTask id="waitB"/>',
      userTasks('a', 'b'),
      'start -> sendA -> waitA -> a',
      'start -> sendB -> waitB -> b',
    ]);
    instance.deliver('one:sendA:1', 'done');
    expect(instance.tasks).toEqual(['a']);
  });
});

test('a condition may be written in FEEL', () => {
  const flow =
    '<sequenceFlow sourceRef="start" targetRef="a"><conditionExpression language="feel">n in [1..3]</conditionExpression></sequenceFlow>';
  const parts = [userTasks('a', 'b'), flow, 'start -> b'];
  expect([2, 4].map((n) => start(parts, { n }).tasks)).toEqual([['a', 'b'], ['b']]);
});

test('a skipExpression counts only while skipping is on', () => {
  const parts = ['<userTask id="a" flowable:skipExpression="${true}"/>', userTasks('b'), 'start -> a -> b'];
  expect(
    [{}, { _FLOWABLE_SKIP_EXPRESSION_ENABLED: true }].map((variables) => start(parts, variables).tasks),
  ).toEqual([['a'], ['b']]);
});
