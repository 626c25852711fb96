import { Form, sketch } from '@countersign/bpmn';
import { describe, expect, test } from '@jest/globals';
import { BpmnModdle } from 'bpmn-moddle';
import * as fc from 'fast-check';
import { bpmnlintOptions, lint } from './index.js';

const { diagram, flows, timer, userTasks } = sketch;
const found = (xml, options) =>
  lint(xml, options).findings.map(({ rule, elementId }) => `${rule} ${elementId}`);

const work = (id, more = '') => `<serviceTask id="${id}" flowable:expression="\${1}" ${more}/>`;
const pay = (more = '') => `<serviceTask id="pay" flowable:type="http" ${more}><extensionElements>
  <flowable:field name="requestMethod" stringValue="POST"/>
  <flowable:field name="requestUrl" stringValue="https://bank.example/pay"/></extensionElements></serviceTask>`;
const second = '<userTask id="second" countersign:differentFrom="first"/>';
const deadlineOn = (task, more = '') =>
  `<boundaryEvent id="late" attachedToRef="${task}" ${more}>${timer('timeDuration', 'P1D')}</boundaryEvent>`;
const END = '<endEvent id="end"/>';
const TERMINATE = '<endEvent id="stop"><terminateEventDefinition/></endEvent>';
const FORK = '<parallelGateway id="fork"/><parallelGateway id="join"/>';

test('a transaction runs from each wait or job to the next', () => {
  const xml = diagram(
    'p',
    userTasks('ask'),
    work('a') + work('b', 'flowable:async="true" flowable:asyncLeave="true"') + deadlineOn('ask') + END,
    `<subProcess id="sub"><startEvent id="in"/>${work('c')}${flows('in -> c')}</subProcess>`,
    'start -> ask -> a -> b -> sub -> end',
    'late -> end',
  );
  const segments = lint(xml).processes[0].segments;
  expect(
    segments.map(({ trigger, from, runs, until }) => `${trigger} ${from}: ${runs} | ${until}`).sort(),
  ).toEqual([
    'job b: b | b',
    'job b: sub,in,c,end | ',
    'start start: start | ask',
    'wait ask: a | b',
    'wait late: late,end | ',
  ]);
});

test('what the engine refuses is an error with its element and line', () => {
  expect(lint(diagram('p', '<complexGateway id="odd"/>')).findings).toMatchObject([
    { rule: 'engine-refuses', severity: 'error', elementId: 'odd', line: 4 },
  ]);
});

describe('external effects', () => {
  const after = (...parts) => found(diagram('p', userTasks('ask'), ...parts));

  test.each([
    ['a later task', [pay(), work('next'), 'start -> ask -> pay -> next'], ['effect-rolled-back pay']],
    [
      'a later condition',
      [pay(), END, 'start -> ask -> pay', '<exclusiveGateway id="x"/>', 'pay -> x -[ok]-> end'],
      ['effect-rolled-back pay'],
    ],
    [
      'async before alone',
      [pay('flowable:async="true"'), work('next'), 'start -> ask -> pay -> next'],
      ['effect-rolled-back pay'],
    ],
    ['async after', [pay('flowable:asyncLeave="true"'), work('next'), 'start -> ask -> pay -> next'], []],
    ['an async next task', [pay(), work('next', 'flowable:async="true"'), 'start -> ask -> pay -> next'], []],
    [
      'an optional next task',
      [pay(), work('next', 'countersign:optional="true"'), 'start -> ask -> pay -> next'],
      [],
    ],
    ['only earlier tasks', [pay(), work('prior'), 'start -> ask -> prior -> pay'], []],
    [
      'a parallel branch',
      [pay(), work('other'), FORK, 'start -> ask -> fork -> pay -> join', 'fork -> other -> join'],
      ['effect-rolled-back pay', 'false-concurrency fork'],
    ],
    [
      'a branch beside it, though it commits after',
      [
        pay('flowable:asyncLeave="true"'),
        work('other'),
        FORK,
        'start -> ask -> fork -> pay -> join',
        'fork -> other -> join',
      ],
      ['effect-rolled-back pay', 'false-concurrency fork'],
    ],
    [
      'branches that joined before it',
      [pay(), work('other'), FORK, 'start -> ask -> fork -> join -> pay', 'fork -> other -> join'],
      [],
    ],
    ['no commit yet', [pay(), 'start -> pay -> ask'], ['effect-before-first-commit pay']],
    [
      'no key',
      [work('pay', 'countersign:effect="external"'), 'start -> ask -> pay'],
      ['effect-without-key pay'],
    ],
  ])('%s', (_name, parts, expected) => expect(after(...parts)).toEqual(expected));
});

test.each([
  ['', ['false-concurrency fork']],
  ['flowable:async="true"', ['false-concurrency fork']],
  ['flowable:async="true" flowable:exclusive="false"', []],
])('parallel service tasks with [%s]', (attributes, expected) => {
  const parts = [work('a', attributes), work('b', attributes), FORK, userTasks('ask')];
  expect(found(diagram('p', ...parts, 'start -> fork -> a -> join -> ask', 'fork -> b -> join'))).toEqual(
    expected,
  );
});

test.each([
  ['PT5S', ['belongs-in-saga p']],
  ['PT2H', []],
  ['${delay}', []],
])('automatic work with a wait of %s', (duration, expected) => {
  const pause = `<intermediateCatchEvent id="pause">${timer('timeDuration', duration)}</intermediateCatchEvent>`;
  expect(found(diagram('p', work('a'), pause, 'start -> a -> pause'))).toEqual(expected);
});

describe('reviews', () => {
  const SKIPS = ['review-skips-approver sanctions-review'];
  const choice = '<exclusiveGateway id="x"/>';

  test.each([
    ['two people in a row', [second, 'start -> first -> second -> end'], []],
    [
      'two people at once',
      [second, FORK, TERMINATE, 'start -> fork -> first -> join -> stop', 'fork -> second -> join'],
      [],
    ],
    ['a loop back', [second, choice, 'start -> first -> second -> x -[ok]-> end', 'x -[!ok]-> first'], []],
    [
      'a reminder',
      [second, deadlineOn('second', 'cancelActivity="false"'), 'start -> first -> second', 'late -> end'],
      [],
    ],
    ['one task', ['start -> first -> end'], SKIPS],
    ['a shortcut', [second, choice, 'start -> first -> x -[big]-> second -> end', 'x -[!big]-> end'], SKIPS],
    ['a bypass of both', [second, choice, 'start -> x -[big]-> first -> second', 'x -[!big]-> end'], SKIPS],
    [
      'a deadline on the second',
      [second, deadlineOn('second'), 'start -> first -> second', 'late -> end'],
      SKIPS,
    ],
    [
      'a race to terminate',
      [second, FORK, TERMINATE, 'start -> fork -> first -> stop', 'fork -> second'],
      SKIPS,
    ],
    [
      'a nested end of everything',
      [
        second,
        `<subProcess id="sub"><startEvent id="in"/>${TERMINATE.replace('/>', ' flowable:terminateAll="true"/>')}${flows('in -> stop')}</subProcess>`,
        'start -> first -> sub -> second',
      ],
      SKIPS,
    ],
    [
      'a deadline on the first',
      [second, deadlineOn('first'), 'start -> first -> second', 'late -> end'],
      ['review-without-decision sanctions-review'],
    ],
    [
      'no rule of different people',
      [userTasks('second'), 'start -> first -> second'],
      ['review-by-one-person second'],
    ],
  ])('%s', (_name, parts, expected) => {
    expect(found(diagram('sanctions-review', userTasks('first'), END, ...parts))).toEqual(expected);
  });

  test('a safe deadline on the first vote does not hide a harmful one on the second', () => {
    const early = deadlineOn('first').replace('"late"', '"early"');
    const parts = [userTasks('first'), second, early, deadlineOn('second'), END];
    const xml = diagram(
      'sanctions-review',
      ...parts,
      'start -> first -> second',
      'late -> end',
      'early -> end',
    );
    expect(found(xml)).toContain(SKIPS[0]);
  });

  test.each([
    ['return-review', "decision == 'reject'", []],
    ['return-review', "decision == 'approve'", ['review-skips-approver return-review']],
    ['return-review', "decision == 'reject' or small", ['review-skips-approver return-review']],
    ['sanctions-review', "decision == 'reject'", SKIPS],
  ])('%s may end after one vote if %s: %j', (key, condition, expected) => {
    const short = `<sequenceFlow id="short" sourceRef="choice" targetRef="end">
      <conditionExpression>\${${condition}}</conditionExpression></sequenceFlow>`;
    const parts = [userTasks('first'), second, '<exclusiveGateway id="choice"/>', short, END];
    expect(found(diagram(key, ...parts, 'start -> first -> choice -> second'))).toEqual(expected);
  });

  test('a task whose form takes no decision is no vote', () => {
    const note = new Form({ id: 'note', components: [{ type: 'textfield', key: 'note' }] });
    const xml = diagram('card', '<userTask id="a" flowable:formKey="note"/>', 'start -> a');
    expect(found(xml, { reviews: ['card'] })).toEqual([]);
    expect(found(xml, { reviews: ['card'], forms: new Map([['note', note]]) })).toEqual([
      'review-skips-approver card',
    ]);
  });

  test('a model that is only named like a review is warned, never refused', () => {
    const xml = diagram(
      'expense-approval',
      userTasks('a'),
      choice,
      END,
      'start -> x -[big]-> a',
      'x -[!big]-> end',
    );
    expect(found(xml)).toEqual(['review-without-decision expense-approval']);
  });

  test('in any graph of choices, a review is refused just when some path ends with fewer than two votes', () => {
    const ids = ['t0', 't1', 't2', 'x0', 'x1', 'x2', 'end'];
    const target = fc.constantFrom(...ids);
    const property = fc.property(
      fc.array(fc.tuple(target, target), { minLength: 7, maxLength: 7 }),
      (targets) => {
        const from = ['start', ...ids.slice(0, 6)];
        const next = new Map(
          from.map((id, n) => [id, [...new Set(targets[n].slice(0, id[0] === 'x' ? 2 : 1))]]),
        );
        const fewest = (id, seen) =>
          id === 'end'
            ? seen.filter((each) => each[0] === 't').length
            : Math.min(...(seen.includes(id) ? [] : next.get(id)).map((to) => fewest(to, [...seen, id])));
        const paths = [...next].flatMap(([id, all]) =>
          all.map((to) => `${id} -${all.length > 1 ? '[c]-' : ''}> ${to}`),
        );
        const gateways = ids.slice(3, 6).map((id) => `<exclusiveGateway id="${id}"/>`);
        const rules = found(
          diagram('sanctions-review', userTasks('t0', 't1', 't2'), ...gateways, END, ...paths),
        );
        expect(rules.includes(SKIPS[0])).toBe(fewest('start', []) < 2);
      },
    );
    fc.assert(property, { seed: 4, numRuns: 300 });
  });
});

test("bpmnlint runs the same rules on a modeller's tree", async () => {
  const xml = diagram('sanctions-review', userTasks('first'), pay(), 'start -> pay -> first');
  // Jest cannot require() an ES module that a static import is still loading.
  const { Linter } = await import('bpmnlint');
  const { rootElement } = await new BpmnModdle().fromXML(xml);
  expect(await new Linter(bpmnlintOptions()).lint(rootElement)).toMatchObject({
    'countersign/review-skips-approver': [{ id: 'sanctions-review', category: 'error' }],
    'countersign/effect-before-first-commit': [{ id: 'pay', category: 'warn' }],
  });
});

describe('votes are counted', () => {
  const { anotherProcess, multiInstance, subProcess } = sketch;
  const skips = (...parts) =>
    found(diagram('sanctions-review', ...parts)).includes('review-skips-approver sanctions-review');
  const panel = (loop) => `<userTask id="panel">${loop}</userTask>`;
  const ofList = (enough) =>
    `<multiInstanceLoopCharacteristics flowable:collection="people"><completionCondition>\${${enough}}</completionCondition></multiInstanceLoopCharacteristics>`;
  const call = (id, loop = '') => `<callActivity id="${id}" calledElement="opinion">${loop}</callActivity>`;
  const OPINION = [anotherProcess('opinion'), userTasks('vote'), 'start -> vote'];

  test.each([
    [multiInstance(1), true],
    [multiInstance(2), false],
    [multiInstance(3, false, 'nrOfCompletedInstances >= 1'), true],
    [multiInstance(3, false, 'nrOfCompletedInstances >= 2'), false],
    [multiInstance(4, false, 'nrOfCompletedInstances / nrOfInstances >= 0.25'), true],
    [ofList('nrOfCompletedInstances == 2'), false],
    [ofList("decision == 'release'"), true],
    [ofList('nrOfCompletedInstances == nrOfInstances'), false],
  ])('in %s', (loop, expected) => expect(skips(panel(loop), 'start -> panel')).toBe(expected));

  test('in a sub-process that repeats', () => {
    expect(skips(subProcess('each', multiInstance(2), userTasks('a'), 'eachIn -> a'), 'start -> each')).toBe(
      false,
    );
  });

  test('in each call of another process', () => {
    expect(skips(call('a'), 'start -> a', ...OPINION)).toBe(true);
    expect(skips(call('a') + call('b'), 'start -> a -> b', ...OPINION)).toBe(false);
    expect(skips(call('a', multiInstance(2)), 'start -> a', ...OPINION)).toBe(false);
    expect(skips(call('a', multiInstance(2)) + deadlineOn('a'), 'start -> a', ...OPINION)).toBe(true);
    expect(skips(call('a') + call('b'), 'start -> a -> b', ...OPINION, call('again'), 'vote -> again')).toBe(
      false,
    );
  });
});

test("a caller's failure rolls back around the effect with which the called process ends", () => {
  const calling = (...called) =>
    found(
      diagram(
        'p',
        userTasks('ask') + '<callActivity id="call" calledElement="payer"/>' + work('after'),
        'start -> ask -> call -> after',
        sketch.anotherProcess('payer'),
        ...called,
      ),
    );
  expect(calling(pay(), 'start -> pay')).toContain('effect-rolled-back call');
  expect(calling(pay('flowable:asyncLeave="true"'), 'start -> pay')).not.toContain('effect-rolled-back call');
});

test('a condition after a parallel gateway is reported', () => {
  const xml = diagram(
    'p',
    FORK,
    userTasks('a', 'b'),
    'start -> fork -[big]-> a -> join',
    'fork -> b -> join',
  );
  expect(found(xml)).toEqual(['ignored-condition fork']);
});
