import type { Expression } from '../expressions/expression.js';
import { toText } from '../expressions/values.js';
import { LIMITS } from '../limits.js';
import type { Processor } from '../model.js';
import { splitList, type Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';
import type { Task } from '../stepper/state.js';
import { deadline } from '../time.js';

const DEFAULT_PRIORITY = 50;

export function readUserTask(xml: XmlElement, reader: Reader): Processor {
  const name = reader.attribute(xml, 'name');
  const description = reader.expression(xml, xml.child('documentation')?.text);
  const [category, assignee, owner, users, groups, dueDate, priority] = [
    'category',
    'assignee',
    'owner',
    'candidateUsers',
    'candidateGroups',
    'dueDate',
    'priority',
  ].map((attribute) => reader.attribute(xml, `vendor:${attribute}`));
  const formKey = xml.attribute('vendor:formKey', 'vendor:formRef');
  const differentFrom = splitList(xml.attribute('countersign:differentFrom'), /[\s,]/);
  reader.tryConstant(xml, dueDate, (text) => deadline(text, 0));
  reader.tryConstant(xml, priority, parsePriority);

  return {
    traits: { formKey },
    enter(execution) {
      const text = (expression: Expression | undefined) => expression?.text(execution) || null;
      const [due, rank] = [text(dueDate), text(priority)];
      const task: Task = {
        id: execution.run.context.newId(),
        name: text(name),
        description: text(description),
        category: text(category),
        formKey: formKey ?? null,
        priority: rank ? parsePriority(rank) : DEFAULT_PRIORITY,
        createdAt: execution.now,
        dueAt: due ? deadline(due, execution.now) : null,
        candidateUsers: names(users, execution),
        candidateGroups: names(groups, execution),
        differentFrom,
        assignee: text(assignee),
        claimedAt: null,
        owner: text(owner),
        delegation: null,
      };
      const people = [task.assignee, task.owner, ...task.candidateUsers, ...task.candidateGroups];
      if (people.some((person) => person && person.length > LIMITS.nameCharacters)) {
        throw new Error(`The name of a user or a group may have ${LIMITS.nameCharacters} characters.`);
      }
      execution.token.task = task;
      execution.record({ type: 'task-created', task });
    },
    check: (_node, { nodes, start }) =>
      differentFrom
        .filter((id) => nodes.get(id)?.type !== 'userTask' && id !== start.id)
        .map((id) => `Its differentFrom names "${id}", which is neither a user task nor the start event.`),
  };
}

/** Who may not do this task, by the rule of different people. */
export function excludedUsers({ process, token }: Execution): string[] {
  const excluding = process.doneBy.filter(({ elementId }) => token.task?.differentFrom.includes(elementId));
  return [...new Set(excluding.map(({ user }) => user))];
}

function names(expression: Expression | undefined, execution: Execution): string[] {
  const value = expression?.evaluate(execution) ?? null;
  return [...new Set(Array.isArray(value) ? value.map(toText) : splitList(toText(value)))];
}

function parsePriority(text: string): number {
  if (!/^-?\d{1,9}$/.test(text)) throw new Error('A priority is a whole number.');
  return Number(text);
}
