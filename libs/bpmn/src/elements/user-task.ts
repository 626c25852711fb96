import { perform } from '../code/perform.js';
import type { Expression } from '../expressions/expression.js';
import { toText } from '../expressions/values.js';
import { readInlineForm } from '../forms/inline-form.js';
import type { Json } from '../json.js';
import type { Processor } from '../model.js';
import { splitList, type Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';
import { checkedTask, type Task } from '../stepper/task.js';
import { deadline } from '../time.js';
import { readTaskListeners } from './task-listeners.js';
import { readPeople } from './task-people.js';

const DEFAULT_PRIORITY = 50;

export function readUserTask(xml: XmlElement, reader: Reader): Processor {
  const name = reader.attribute(xml, 'name');
  const description = reader.expression(xml, xml.child('documentation')?.text);
  const [category, dueDate, followUpDate, priority] = ['category', 'dueDate', 'followUpDate', 'priority'].map(
    (attribute) => reader.attribute(xml, `vendor:${attribute}`),
  );
  const businessDays = reader.attribute(xml, 'countersign:dueInBusinessDays');
  const escalateTo = reader.attribute(xml, 'countersign:escalateTo');
  const people = readPeople(xml, reader);
  const listeners = readTaskListeners(xml, reader);
  const formKey = xml.attribute('vendor:formKey', 'vendor:formRef');
  xml.attribute('vendor:formRefBinding', 'vendor:sameDeployment');
  const shownFormKey = reader.expression(xml, formKey);
  const idVariable = xml.attribute('vendor:taskIdVariableName');
  const completerVariable = xml.attribute('vendor:taskCompleterVariableName');
  const differentFrom = splitList(xml.attribute('countersign:differentFrom'), /[\s,]/);
  for (const date of [dueDate, followUpDate]) reader.tryConstant(xml, date, (text) => deadline(text, 0));
  reader.tryConstant(xml, priority, parsePriority);
  reader.tryConstant(xml, businessDays, parseDays);
  if (dueDate && businessDays) reader.refuse(xml, 'A task has a dueDate or dueInBusinessDays, and not both.');

  function* dueAt(execution: Execution): Steps<number | null> {
    const days = businessDays?.text(execution);
    if (!days) return timeOf(dueDate, execution);
    const work = { kind: 'business-days', days: parseDays(days), from: execution.now } as const;
    return (yield* perform(execution, work, { key: 'due' })) as number;
  }

  /** Tells the listeners, and those for assignment too if that moved the task. */
  function* announce(execution: Execution, event: string): Steps {
    const { assignee } = taskOf(execution);
    yield* listeners.tell(execution, event);
    if (event !== 'assignment' && taskOf(execution).assignee !== assignee)
      yield* listeners.tell(execution, 'assignment');
  }

  /** History names whoever really had the task, whatever a listener does to it now. */
  function* close(execution: Execution, event: string): Steps {
    const { task } = execution.token;
    if (!task) return;
    if (completerVariable && event === 'complete') execution.setVariable(completerVariable, task.assignee);
    yield* listeners.tell(execution, event);
    execution.token.task = task;
  }

  return {
    traits: { formKey, differentFrom, listenerHandlers: listeners.handlers, ...readInlineForm(xml, reader) },
    *enter(execution) {
      const text = (expression: Expression | undefined) => expression?.text(execution) || null;
      const rank = text(priority);
      const offered: Task = {
        id: execution.run.context.newId(),
        name: text(name),
        description: text(description),
        category: text(category),
        formKey: text(shownFormKey),
        priority: rank ? parsePriority(rank) : DEFAULT_PRIORITY,
        createdAt: execution.now,
        dueAt: yield* dueAt(execution),
        followUpAt: timeOf(followUpDate, execution),
        ...people(execution),
        claimedAt: null,
        delegation: null,
      };
      execution.token.task = offered;
      execution.reindex();
      if (idVariable) execution.setVariable(idVariable, offered.id);
      if (offered.assignee) yield* announce(execution, 'assignment');
      yield* announce(execution, 'create');
      const task = checkedTask(taskOf(execution));
      execution.record({ type: 'task-created', task });
      listeners.setTimers(execution);
      if (escalateTo && task.dueAt !== null) {
        execution.addJob({ kind: 'timer', elementId: execution.node.id, dueAt: task.dueAt });
      }
    },
    *notified(execution, event) {
      const before = execution.token.task;
      if (!before) return;
      if (event === 'claimed to complete') return yield* close(execution, 'assignment');
      yield* announce(execution, event);
      if (taskOf(execution) !== before)
        execution.record({ type: 'task-changed', task: checkedTask(taskOf(execution)) });
    },
    exit: (execution) => close(execution, 'complete'),
    abort: (execution) => close(execution, 'delete'),
    *timerFired(execution, job) {
      const before = taskOf(execution);
      if (job.timeout === undefined)
        execution.token.task = escalated(before, escalateTo?.evaluate(execution));
      else yield* listeners.timedOut(execution, job);
      const task = taskOf(execution);
      if (task === before) return;
      execution.record({ type: 'task-changed', task: checkedTask(task) });
      execution.notify(task.assignee === before.assignee ? 'update' : 'assignment');
    },
    check: (_node, { nodes }) =>
      differentFrom
        .filter((id) => !['userTask', 'startEvent'].includes(nodes.get(id)?.type ?? ''))
        .map((id) => `Its differentFrom names "${id}", which is neither a user task nor the start event.`),
  };
}

/** The task is taken from whoever has it, and offered to more groups. */
function escalated(task: Task, groups: Json = null): Task {
  const candidateGroups = [...task.candidateGroups, ...splitList(toText(groups))];
  return checkedTask({
    ...task,
    candidateGroups,
    assignee: null,
    claimedAt: null,
    owner: null,
    delegation: null,
  });
}

function taskOf({ token }: Execution): Task {
  if (!token.task) throw new Error(`Expected token ${token.id} to hold a task.`);
  return token.task;
}

function timeOf(expression: Expression | undefined, execution: Execution): number | null {
  const text = expression?.text(execution);
  return text ? deadline(text, execution.now) : null;
}

export function parsePriority(text: string): number {
  if (!/^-?\d{1,9}$/.test(text)) throw new Error('A priority is a whole number.');
  return Number(text);
}

function parseDays(text: string): number {
  if (!/^\d{1,3}$/.test(text)) throw new Error('Business days are a whole number below 1000.');
  return Number(text);
}
