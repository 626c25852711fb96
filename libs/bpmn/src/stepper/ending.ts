import { disarm } from '../events/waiting.js';
import type { Steps } from './effects.js';
import type { Execution } from './execution.js';

/** Removes a token and everything inside it, with their tasks and jobs. No code runs, so nothing can prevent it. */
export function cancel(execution: Execution, reason: string): void {
  for (const child of execution.children) cancel(child, reason);
  end(execution, reason);
  execution.run.removeToken(execution);
}

/** As `cancel`, but by the model's own doing, so listeners hear of it. */
export function* interrupt(execution: Execution, reason: string): Steps {
  yield* interruptInside(execution, reason);
  if (execution.token.phase === 'active' && !execution.isLoopBody) {
    const { processor, listeners } = execution.node;
    yield* processor.abort?.(execution, reason) ?? [];
    for (const listener of listeners.end) yield* listener.run(execution);
  }
  cancel(execution, reason);
}

export function* interruptInside(scope: Execution, reason: string, except?: Execution): Steps {
  for (const child of scope.children) if (child.id !== except?.id) yield* interrupt(child, reason);
}

/** `reason` says why it did not complete. */
export function end(execution: Execution, reason: string | null): void {
  const { token } = execution;
  // What other branches had planned at its commit must not be lost with it.
  for (const { kind, operations = [] } of token.jobs ?? [])
    if (kind === 'resume') execution.run.resume(operations);
  disarm(execution);
  if (token.task) execution.record({ type: 'task-ended', task: token.task, reason });
  if (token.process && token.phase !== 'leaving') {
    execution.record({ type: 'process-ended', token, endElementId: token.endedAtElement ?? null, reason });
  } else if (token.phase === 'active' && token.startedAt !== undefined && !execution.isLoopBody) {
    execution.record({ type: 'activity-ended', startedAt: token.startedAt, reason });
  }
  token.task = token.awaits = undefined;
  token.phase = 'leaving';
}
