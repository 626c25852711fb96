import { sketch } from '@countersign/bpmn';
import { Scenario } from '../driving/scenario.js';

const tasks = (...ids: string[]) => ids.map((id) => `<userTask id="${id}"/>`).join('');
const element = (type: string, id: string, inside = '', attributes = '') =>
  `<${type} id="${id}" ${attributes}>${inside}</${type}>`;
const scope = (type: string, id: string, start: string, ...parts: string[]) =>
  element(
    type,
    id,
    element('startEvent', `${id}Start`, start) +
      parts.map((part) => (part.startsWith('<') ? part : sketch.flows(part))).join(''),
    start ? 'triggeredByEvent="true"' : '',
  );
const boundary = (id: string, host: string, event: string, interrupts = true) =>
  element('boundaryEvent', id, event, `attachedToRef="${host}" cancelActivity="${String(interrupts)}"`);
const set = (id: string, name: string, value: string, attributes = '') =>
  element(
    'serviceTask',
    id,
    '',
    `flowable:expression="\${${value}}" flowable:resultVariableName="${name}" ${attributes}`,
  );
const undoable = (id: string, automatic = false) =>
  tasks(id) +
  boundary(`${id}Undone`, id, COMPENSATE, false) +
  (automatic
    ? set(`${id}Undo`, 'undoneLast', `'${id}'`, 'isForCompensation="true"')
    : element('userTask', `${id}Undo`, '', 'isForCompensation="true"'));
const undoneBy = (id: string) =>
  `<association id="${id}Link" sourceRef="${id}Undone" targetRef="${id}Undo"/>`;

const HOUR = sketch.timer('timeDuration', 'PT1H');
const SIGNAL = '<signalEventDefinition signalRef="signal"/>';
const ESCALATION = '<escalationEventDefinition escalationRef="overdue"/>';
const COMPENSATE = '<compensateEventDefinition/>';
const CANCEL = '<cancelEventDefinition/>';
const LINK = '<linkEventDefinition name="there"/>';
const FORK = '<parallelGateway id="fork"/>';
const DECLARATIONS = '<signal id="signal" name="signal"/><escalation id="overdue" escalationCode="late"/>';

const cancelled = (automatic: boolean) => [
  scope(
    'transaction',
    'tx',
    '',
    undoable('a', automatic),
    element('endEvent', 'cancel', CANCEL),
    'txStart -> a -> cancel',
    undoneBy('a'),
  ),
  boundary('cancelled', 'tx', CANCEL),
  'start -> tx',
  'cancelled -> last',
];

const HANDLER = scope(
  'subProcess',
  'handler',
  SIGNAL,
  tasks('b'),
  element('endEvent', 'handled'),
  'handlerStart -> b -> handled',
);

const withHandler = (...more: string[]) => [
  scope('subProcess', 'sub', '', tasks('a'), element('endEvent', 'end'), 'subStart -> a -> end', HANDLER),
  ...more,
  'start -> sub -> last',
];

/** Constructs that neither the corpus nor the random models have, and the smallest case of each known difference. */
const PROBES: Record<string, string[]> = {
  link: [
    element('intermediateThrowEvent', 'from', LINK) + element('intermediateCatchEvent', 'to', LINK),
    'start -> from',
    'to -> last',
  ],
  cycle: [
    tasks('a', 'b'),
    boundary('tick', 'a', sketch.timer('timeCycle', 'R2/PT1H'), false),
    'start -> a -> last',
    'tick -> b',
  ],
  'thrown-signal': [
    FORK +
      tasks('a') +
      element('intermediateThrowEvent', 'send', SIGNAL) +
      element('intermediateCatchEvent', 'hear', SIGNAL),
    'start -> fork -> a -> send',
    'fork -> hear -> last',
  ],
  escalation: [
    scope(
      'subProcess',
      'sub',
      '',
      tasks('a'),
      element('intermediateThrowEvent', 'up', ESCALATION),
      'subStart -> up -> a',
    ),
    boundary('heard', 'sub', ESCALATION, false) + tasks('b'),
    'start -> sub -> last',
    'heard -> b',
  ],
  arithmetic: [
    set('a', 'quotient', '7 / 2') +
      set('b', 'rest', '7 % 4') +
      set('c', 'blank', "empty ''") +
      set('d', 'text', "1 == '1' ? 'y' : 'n'"),
    'start -> a -> b -> c -> d -> last',
  ],
  people: [
    set('who', 'boss', "'anna'"),
    element(
      'userTask',
      'a',
      '',
      'name="For ${boss}" flowable:candidateUsers="${boss}, ben" flowable:candidateGroups="x,y" flowable:priority="7" flowable:dueDate="P1D"',
    ),
    'start -> who -> a -> last',
  ],
  'external-worker': [
    element('serviceTask', 'a', '', 'flowable:type="external-worker" flowable:topic="work"'),
    'start -> a -> last',
  ],
  'retry-cycle': [
    element(
      'serviceTask',
      'a',
      '<extensionElements><flowable:failedJobRetryTimeCycle>R5/PT1M</flowable:failedJobRetryTimeCycle></extensionElements>',
      'flowable:async="true" flowable:expression="${unknown}"',
    ),
    'start -> a -> last',
  ],
  decimals: [set('a', 'sum', '0.1 + 0.2'), 'start -> a -> last'],
  rollback: [
    tasks('a'),
    set('b', 'written', 'true'),
    set('c', 'never', 'unknown'),
    'start -> a -> b -> c -> last',
  ],
  'failing-job': [
    set('a', 'written', 'true', 'flowable:async="true"'),
    set('b', 'never', 'unknown'),
    'start -> a -> b -> last',
  ],
  compensation: [
    undoable('a') + element('intermediateThrowEvent', 'undo', COMPENSATE),
    'start -> a -> undo -> last',
    undoneBy('a'),
  ],
  'automatic-compensation': [
    undoable('a', true) + undoable('b', true) + element('intermediateThrowEvent', 'undo', COMPENSATE),
    'start -> a -> b -> undo -> last',
    undoneBy('a') + undoneBy('b'),
  ],
  'automatic-cancel': cancelled(true),
  'cancel-by-hand': cancelled(false),
  condition: [
    FORK + tasks('a') + set('b', 'ready', 'true') + set('c', 'ready', 'false'),
    element(
      'intermediateCatchEvent',
      'when',
      '<conditionalEventDefinition><condition>${ready}</condition></conditionalEventDefinition>',
    ),
    'start -> c -> fork -> a -> b',
    'fork -> when -> last',
  ],
  'event-sub-process-and-multi-instance': [
    FORK + tasks('a') + element('endEvent', 'end'),
    element(
      'userTask',
      'many',
      '<multiInstanceLoopCharacteristics><loopCardinality>1</loopCardinality></multiInstanceLoopCharacteristics>',
    ),
    HANDLER,
    'start -> fork -> a -> end',
    'fork -> many -> last',
  ],
  'event-sub-process-and-async-leave': [
    FORK + element('intermediateCatchEvent', 'a', HOUR) + element('endEvent', 'end'),
    element(
      'subProcess',
      'sub',
      '<startEvent id="in"/><endEvent id="out"/>' + sketch.flows('in -> out'),
      'flowable:asyncLeave="true"',
    ),
    HANDLER.replace('id="handlerStart"', '$& isInterrupting="false"'),
    'start -> fork -> a -> end',
    'fork -> sub -> last',
  ],
  'event-sub-process': withHandler(),
  'event-sub-process-and-boundary': withHandler(boundary('late', 'sub', HOUR), 'late -> last'),
};

export function probeScenarios(): Scenario[] {
  return Object.entries(PROBES).map(([key, parts]) => {
    const content = sketch
      .diagram(key, tasks('last'), ...parts)
      .replace('<definitions', '<definitions targetNamespace="urn:oracle"')
      .replace('<process', `${DECLARATIONS}<process`);
    return new Scenario(`probe ${key}`, { name: `${key}.bpmn20.xml`, content });
  });
}
