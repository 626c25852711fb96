import type { Execution } from './execution.js';

/** Who may not do this task, by the rule of different people. */
export function excludedUsers(execution: Execution): string[] {
  return [...new Set(whoDid(execution, execution.node.processor.traits?.differentFrom ?? []))];
}

/** Whoever started a caller has started what it calls. */
function whoDid(execution: Execution, elementIds: string[]): string[] {
  const users = execution.process.doneBy.flatMap(({ elementId, user }) =>
    elementIds.includes(elementId) ? user : [],
  );
  const own = execution.scopes.at(-1);
  const caller = elementIds.includes(own?.token.startAt ?? '') ? own?.parent?.scopes.at(-1) : undefined;
  return caller ? [...users, ...whoDid(caller, [caller.token.startAt ?? ''])] : users;
}

/** Notes who worked on a task. The open tasks that this bars them from have changed with it. */
export function noteDoneBy(execution: Execution, user: string): void {
  const { process, model, run } = execution;
  const { elementId } = execution.token;
  if (process.doneBy.some((done) => done.elementId === elementId && done.user === user)) return;
  process.doneBy.push({ elementId, user });
  const isBarred = (id: string) => model.nodes.get(id)?.processor.traits?.differentFrom?.includes(elementId);
  for (const other of run.find(
    (token) => token.task && token.id !== execution.id && isBarred(token.elementId),
  ))
    if (other.process.instanceId === process.instanceId) refreshExclusions(other);
}

/** Has an open task stored again, since its rows name those who may not do it. */
export function refreshExclusions(execution: Execution): void {
  const { task } = execution.token;
  if (task) execution.record({ type: 'task-changed', task });
}
