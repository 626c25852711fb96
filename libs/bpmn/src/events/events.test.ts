import { BpmnError } from '@countersign/handlers';
import { describe, expect, test } from '@jest/globals';
import {
  anotherProcess,
  boundary,
  diagram,
  event,
  eventSubProcess,
  multiInstance,
  subProcess,
  timer,
  userTasks,
} from '../testing/diagram.js';
import { Instance } from '../testing/instance.js';

const model = (...parts) => new Instance(diagram('p', ...parts));
const catching = (id, definition) =>
  `<intermediateCatchEvent id="${id}">${definition}</intermediateCatchEvent>`;
const throwing = (id, definition) =>
  `<intermediateThrowEvent id="${id}">${definition}</intermediateThrowEvent>`;
const ending = (id, definition) => `<endEvent id="${id}">${definition}</endEvent>`;
const condition = (text) =>
  `<conditionalEventDefinition><condition>\${${text}}</condition></conditionalEventDefinition>`;

describe.each([
  ['message', event('message', 'm'), (instance) => instance.send('message', 'm')],
  ['signal', event('signal', 's'), (instance) => instance.send('signal', 's')],
  [
    'timer',
    timer('timeCycle', 'R2/PT1H'),
    (instance) => instance.jobs[0] && instance.fire(instance.jobs[0].elementId),
  ],
  ['condition', condition('go'), (instance) => instance.set({ go: false }).set({ go: true })],
])('a %s', (_kind, definition, happen) => {
  test.each([
    [true, ['after']],
    [false, ['after', 'after', 'work']],
  ])('that comes twice, interrupting: %s', (interrupts, tasks) => {
    const onBoundary = model(
      userTasks('work', 'after'),
      boundary('b', 'work', definition, interrupts),
      'start -> work',
      'b -> after',
    );
    const inScope = model(
      userTasks('work'),
      eventSubProcess('e', definition, interrupts, userTasks('after'), 'eIn -> after'),
      'start -> work',
    );
    for (const instance of [onBoundary, inScope]) {
      happen(instance);
      happen(instance);
      expect(instance.tasks).toEqual(tasks);
      for (const task of tasks) instance.complete(task);
      expect(instance.ended).toBe(true);
    }
  });

  test('wins at an event-based gateway, and the other event is no longer awaited', () => {
    const instance = model(
      '<eventBasedGateway id="g"/>',
      catching('a', definition),
      '<receiveTask id="b" messageRef="other"/>',
      userTasks('won', 'lost'),
      'start -> g -> a -> won',
      'g -> b -> lost',
    );
    happen(instance);
    expect(instance.send('message', 'other').tasks).toEqual(['won']);
  });
});

test('a thrown signal reaches a parallel branch, with what the throw passes and the catch takes', () => {
  const passes = (source, target) =>
    `<extensionElements><flowable:in source="${source}" target="${target}"/></extensionElements>`;
  const instance = model(
    userTasks('a', 'b'),
    throwing('t', passes('x', 'y').replace(':in', ':out') + event('signal', 's')),
    catching('c', passes('y', 'z') + event('signal', 's')),
    'start -> a -> t',
    'start -> c -> b',
  );
  expect(instance.complete('a', { x: 1 }).run.root.variables()).toEqual({ x: 1, z: 1 });
  expect(instance.tasks).toEqual(['b']);
});

describe('an error', () => {
  const failing = subProcess('s', ending('e', event('error', 'late')), 'sIn -> e');

  test('goes to the event that names its code before one that takes any', () => {
    const named = event('error', 'late', 'camunda:errorCodeVariable="code"');
    const instance = model(
      failing,
      userTasks('a', 'b'),
      boundary('any', 's', event('error')),
      boundary('named', 's', named),
      'start -> s',
      'any -> a',
      'named -> b',
    );
    expect([instance.tasks, instance.variable('code')]).toEqual([['b'], 'late']);
  });

  test('that nothing catches fails the segment', () => {
    expect(() => model(failing, boundary('b', 's', event('error', 'other')), 'start -> s')).toThrow(
      'Nothing catches the error "late"',
    );
  });

  test('leaves a called process, and ends every instance of a multi-instance', () => {
    const instance = model(
      `<callActivity id="c" calledElement="q">${multiInstance(3)}</callActivity>`,
      userTasks('after'),
      boundary('b', 'c', event('error', 'no')),
      'start -> c',
      'b -> after',
      anotherProcess('q'),
      userTasks('t'),
      ending('e', event('error', 'no')),
      'start -> t -> e',
    );
    expect(instance.complete('t').tasks).toEqual(['after']);
  });

  test('from an event sub-process goes past that sub-process', () => {
    const again = eventSubProcess(
      'h',
      event('error'),
      true,
      ending('again', event('error', 'x')),
      'hIn -> again',
    );
    const instance = model(
      subProcess('outer', failing, again, 'outerIn -> s'),
      boundary('b', 'outer', event('error')),
      userTasks('t'),
      'start -> outer',
      'b -> t',
    );
    expect([instance.tasks, instance.visits('h')]).toEqual([['t'], 1]);
  });

  test('from an optional task is caught, and not taken for a failure', () => {
    const xml = diagram(
      'p',
      '<serviceTask id="a" flowable:class="h" countersign:optional="true"/>',
      boundary('b', 'a', event('error')),
      userTasks('yes', 'no'),
      'start -> a -> no',
      'b -> yes',
    );
    const instance = new Instance(xml, {}, () => {
      throw new BpmnError('x');
    });
    expect(instance.tasks).toEqual(['yes']);
  });
});

test.each([
  [
    [boundary('b', 's', event('escalation', 'up'), false), 'b -> told'],
    ['on', 'told'],
  ],
  [[boundary('b', 's', event('escalation', 'up')), 'b -> told'], ['told']],
  [[], ['on']],
])('an escalation interrupts only if its catcher does, and may go uncaught (%#)', (catcher, tasks) => {
  const inner = subProcess('s', throwing('t', event('escalation', 'up')), userTasks('on'), 'sIn -> t -> on');
  expect(model(inner, userTasks('told'), 'start -> s', ...catcher).tasks).toEqual(tasks);
});

test('terminateAll in a called process ends its caller too', () => {
  const instance = model(
    '<callActivity id="c" calledElement="q"/>',
    userTasks('a', 'b'),
    'start -> a',
    'start -> c -> b',
    anotherProcess('q'),
    ending('e', event('terminate', '', 'flowable:terminateAll="true"')),
    'start -> e',
  );
  expect([instance.ended, instance.visits('b')]).toEqual([true, 0]);
});

describe('compensation', () => {
  const undoable = (id, inside = '', tag = 'task') =>
    `<${tag} id="${id}">${inside}</${tag}>${boundary(`${id}B`, id, event('compensate'))}
     <userTask id="undo-${id}" name="${id}\${execution.getVariable('loopCounter')}" isForCompensation="true"/>
     <association sourceRef="${id}B" targetRef="undo-${id}"/>`;
  const undone = ({ changes }) =>
    changes
      .filter(({ type, node }) => type === 'task-created' && node.id.startsWith('undo'))
      .map(({ task }) => task.name);

  test('undoes what completed, newest first, with its local variables, once, and is waited for', () => {
    const instance = model(
      undoable('a'),
      subProcess('s', undoable('b', multiInstance(2, true)), 'sIn -> b'),
      undoable('never'),
      throwing('t', event('compensate')),
      throwing('again', event('compensate')),
      'start -> a -> s -> t -> again',
    );
    expect([undone(instance), instance.visits('again')]).toEqual([['b1', 'b0', 'a'], 0]);
    expect(instance.complete('undo-a').complete('undo-b').complete('undo-b').ended).toBe(true);
  });

  test('of one activity leaves the others', () => {
    expect(
      undone(
        model(
          undoable('a'),
          undoable('b'),
          throwing('t', '<compensateEventDefinition activityRef="a"/>'),
          'start -> a -> b -> t',
        ),
      ),
    ).toEqual(['a']);
  });

  test('of a sub-process goes to its event sub-process, which may pass it on', () => {
    const handler = eventSubProcess(
      'h',
      event('compensate'),
      true,
      userTasks('ask'),
      ending('on', event('compensate')),
      'hIn -> ask -> on',
    );
    const instance = model(
      subProcess('s', undoable('a'), handler, 'sIn -> a'),
      ending('t', event('compensate')),
      'start -> s -> t',
    );
    expect(instance.tasks).toEqual(['ask']);
    expect(instance.complete('ask').tasks).toEqual(['undo-a']);
  });

  test('comes before the cancel event of a transaction, whose open work is dropped', () => {
    const inside = [
      undoable('a'),
      userTasks('open', 'stop'),
      ending('c', event('cancel')),
      'sIn -> a -> stop -> c',
      'sIn -> open',
    ];
    const instance = model(
      subProcess('s', ...inside).replaceAll('subProcess', 'transaction'),
      boundary('b', 's', event('cancel')),
      userTasks('after'),
      'start -> s',
      'b -> after',
    );
    expect(instance.complete('stop').tasks).toEqual(['undo-a']);
    expect(instance.complete('undo-a').tasks).toEqual(['after']);
  });
});

test('execution listeners hear of start, end and take in order, and of an interruption', () => {
  const hears = (id, ...events) =>
    `<extensionElements>${events.map((on) => `<camunda:executionListener event="${on}" expression="\${execution.setVariable('log', log.concat(' ${id}:${on}'))}"/>`).join('')}</extensionElements>`;
  const xml = diagram(
    'p',
    hears('p', 'start'),
    `<task id="a">${hears('a', 'end', 'start')}</task><userTask id="b">${hears('b', 'end')}</userTask>`,
    `<sequenceFlow sourceRef="a" targetRef="b">${hears('flow', 'take')}</sequenceFlow>`,
    boundary('m', 'b', event('message', 'm')),
    userTasks('c'),
    'start -> a',
    'm -> c',
  );
  expect(new Instance(xml, { log: '' }).send('message', 'm').variable('log')).toBe(
    ' p:start a:start a:end flow:take b:end',
  );
});

test('F15: a sub-process is interrupted while a token waits at its join', () => {
  const inner = subProcess(
    's',
    userTasks('a', 'b'),
    '<parallelGateway id="j"/>',
    'sIn -> a -> j',
    'sIn -> b -> j',
  );
  expect(
    model(inner, boundary('m', 's', event('message', 'm')), 'start -> s')
      .complete('a')
      .send('message', 'm').ended,
  ).toBe(true);
});

test('a scope in which only an event sub-process still runs starts no more of them', () => {
  const handler = eventSubProcess('e', event('message', 'm'), false, userTasks('extra'), 'eIn -> extra');
  const instance = model(userTasks('work'), handler, 'start -> work');
  expect(instance.send('message', 'm').complete('work').send('message', 'm').tasks).toEqual(['extra']);
});
