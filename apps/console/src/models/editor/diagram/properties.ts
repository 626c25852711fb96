import {
  attribute,
  declared,
  documentation,
  expression,
  extensionText,
  ours,
  script,
  standard,
  vendor,
  type Binding,
  type Holder,
} from './bindings.js';
import type { Edited } from './edited.js';
import type { Moddle } from './modeler.js';

export interface Property extends Binding {
  label: string;
  hint?: string;
  /** A line of text by default. A `name` is written only once it has been typed in full. */
  input?: 'name' | 'prose' | 'code' | 'flag' | string[];
  whyNot?: (edited: Edited, value: string) => string | undefined;
}

/** A list of extension elements, each of which says two things. */
export interface Pairs {
  label: string;
  extension: string;
  within?: string;
  parts: [name: string, label: string][];
}

interface Section {
  title: string;
  applies: (edited: Edited) => unknown;
  properties: (Property | Pairs)[];
}

const is =
  (...types: string[]) =>
  (edited: Edited) =>
    edited.is(...types);
const event =
  (kind: string): Holder =>
  (edited) =>
    edited.event(kind) ?? edited.element;
const has = (kind: string) => (edited: Edited) => edited.event(kind);
const loop: Holder = ({ element }) => element.loopCharacteristics as Moddle;
const result = { label: 'Result variable', ...vendor('resultVariable', 'resultVariableName') };
const form = { label: 'Form', hint: "The form's id, or its file's name", ...vendor('formKey', 'formRef') };
const NAME_AND_VALUE: Pairs['parts'] = [
  ['name', 'Name'],
  ['$body', 'Value'],
];
const SOURCE_AND_TARGET: Pairs['parts'] = [
  ['source', 'From'],
  ['target', 'To'],
];

function whyNotId(edited: Edited, id: string): string | undefined {
  if (!/^[a-z_][\w.-]*$/i.test(id)) return 'Begin with a letter, and use letters, digits, dots and dashes.';
  return edited.isTaken(id) ? 'Another element has this id.' : undefined;
}

/** What the engine reads, by kind of element. docs/modelling.md says what each means. */
export const SECTIONS: Section[] = [
  {
    title: 'General',
    applies: () => true,
    properties: [
      { label: 'Name', ...standard('name') },
      { label: 'Id', input: 'name', whyNot: whyNotId, ...standard('id') },
      { label: 'Documentation', input: 'prose', ...documentation },
    ],
  },
  {
    title: 'Process',
    applies: is('Process'),
    properties: [
      { label: 'Groups that may start it', ...vendor('candidateStarterGroups') },
      { label: 'Users who may start it', ...vendor('candidateStarterUsers') },
      {
        label: 'One transaction for each',
        hint: 'By default a segment, from wait to wait',
        input: ['segment', 'activity'],
        ...ours('transaction'),
      },
    ],
  },
  {
    title: 'Start',
    applies: is('StartEvent'),
    properties: [
      form,
      { label: 'Variable for its starter', ...vendor('initiator') },
      { label: 'Starts on a record', hint: 'Such as Invoice:add', ...ours('onData') },
    ],
  },
  {
    title: 'People',
    applies: is('UserTask'),
    properties: [
      { label: 'Candidate groups', hint: 'With commas, or an expression', ...vendor('candidateGroups') },
      { label: 'Candidate users', ...vendor('candidateUsers') },
      { label: 'Assignee', ...vendor('assignee') },
      {
        label: 'Different from',
        hint: 'Ids of tasks whose doers may not do this one',
        ...ours('differentFrom'),
      },
      form,
      { label: 'Due', hint: 'A time, or a duration such as PT4H', ...vendor('dueDate') },
      { label: 'Due in business days', ...ours('dueInBusinessDays') },
      { label: 'Escalate to', hint: 'The groups that get it when it is overdue', ...ours('escalateTo') },
      { label: 'Priority', ...vendor('priority') },
    ],
  },
  {
    title: 'Flow',
    applies: is('SequenceFlow'),
    properties: [
      {
        label: 'Condition',
        hint: "Such as ${decision == 'approve'}",
        input: 'code',
        ...expression('conditionExpression'),
      },
    ],
  },
  {
    title: 'Decision',
    applies: is('BusinessRuleTask'),
    properties: [
      { label: 'Decision key', ...vendor('decisionRef') },
      result,
      {
        label: 'Result',
        input: ['singleEntry', 'singleResult', 'collectEntries', 'resultList'],
        ...vendor('mapDecisionResult'),
      },
    ],
  },
  {
    title: 'Saga',
    applies: is('SendTask'),
    properties: [{ label: 'Saga to start', hint: 'Such as payment', ...ours('saga') }],
  },
  {
    title: 'Waits for',
    applies: is('ReceiveTask'),
    properties: [
      {
        label: 'Message',
        hint: 'Leave it empty to wait for a saga',
        input: 'name',
        ...declared('Message', 'name', event('Message')),
      },
      { label: 'Saga sent by', hint: 'By default the nearest send task before it', ...ours('sentBy') },
      { label: "Variable for the saga's result", ...ours('resultVariable') },
    ],
  },
  {
    title: 'Work',
    applies: (edited) => edited.is('ServiceTask') || (edited.is('SendTask') && !ours('saga').read(edited)),
    properties: [
      { label: 'Handler', hint: 'Such as ${notify}', ...vendor('delegateExpression') },
      { label: 'Expression', ...vendor('expression') },
      { label: 'Type', input: ['http', 'external', 'mail'], ...vendor('type') },
      { label: "External workers' topic", ...vendor('topic') },
      result,
      {
        label: 'Effect',
        hint: 'External if a rollback cannot undo it',
        input: ['external'],
        ...ours('effect'),
      },
      {
        label: 'Fields',
        extension: 'field',
        parts: [
          ['name', 'Name'],
          ['stringValue', 'Text'],
        ],
      },
    ],
  },
  {
    title: 'Script',
    applies: is('ScriptTask'),
    properties: [{ label: 'JavaScript', input: 'code', ...script }, result],
  },
  {
    title: 'Call',
    applies: is('CallActivity'),
    properties: [
      { label: 'Called process', ...standard('calledElement') },
      { label: 'Variables in', extension: 'in', parts: SOURCE_AND_TARGET },
      { label: 'Variables out', extension: 'out', parts: SOURCE_AND_TARGET },
    ],
  },
  {
    title: 'Timer',
    applies: has('Timer'),
    properties: [
      { label: 'After', hint: 'A duration, such as PT1H', ...expression('timeDuration', event('Timer')) },
      { label: 'Or at', hint: 'An ISO 8601 time', ...expression('timeDate', event('Timer')) },
      {
        label: 'Or repeatedly',
        hint: 'Such as R3/PT10M, or a cron line',
        ...expression('timeCycle', event('Timer')),
      },
      { label: 'Time zone', ...attribute('countersign', ['timeZone'], event('Timer')) },
    ],
  },
  ...Object.entries({
    Message: 'name',
    Signal: 'name',
    Error: 'errorCode',
    Escalation: 'escalationCode',
  }).map(([kind, by]): Section => ({
    title: kind,
    applies: has(kind),
    properties: [
      { label: `${kind} ${by === 'name' ? by : 'code'}`, input: 'name', ...declared(kind, by, event(kind)) },
    ],
  })),
  {
    title: 'Link',
    applies: has('Link'),
    properties: [{ label: 'Link name', ...standard('name', event('Link')) }],
  },
  {
    title: 'Waits until',
    applies: has('Conditional'),
    properties: [{ label: 'Condition', input: 'code', ...expression('condition', event('Conditional')) }],
  },
  {
    title: 'For each',
    applies: ({ element }) =>
      (element.loopCharacteristics as Moddle | undefined)?.$type.includes('MultiInstance'),
    properties: [
      { label: 'Collection', ...attribute('vendor', ['collection'], loop) },
      { label: 'Variable for each item', ...attribute('vendor', ['elementVariable'], loop) },
      { label: 'Or a number of times', ...expression('loopCardinality', loop) },
      { label: 'Done when', input: 'code', ...expression('completionCondition', loop) },
    ],
  },
  {
    title: 'Transaction',
    applies: is('Activity'),
    properties: [
      { label: 'Commit before it', input: 'flag', ...vendor('asyncBefore', 'async') },
      { label: 'Commit after it', input: 'flag', ...vendor('asyncAfter', 'asyncLeave') },
      { label: 'Go on if it fails', input: 'flag', ...ours('optional') },
      { label: 'Retries', hint: 'Such as R5/PT1M', ...extensionText('failedJobRetryTimeCycle') },
    ],
  },
  {
    title: 'Variables',
    applies: is('Activity'),
    properties: [
      { label: 'Inputs', extension: 'inputParameter', within: 'inputOutput', parts: NAME_AND_VALUE },
      { label: 'Outputs', extension: 'outputParameter', within: 'inputOutput', parts: NAME_AND_VALUE },
    ],
  },
];
