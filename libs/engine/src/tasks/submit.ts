import type { Caller } from '@countersign/auth';
import { TRANSIENT, submitToTask, type Variable } from '@countersign/bpmn';
import { isGuarded } from '../instances/guarded.js';
import { requireNoOverwriting } from '../instances/overwriting.js';
import type { LockedTask } from './open-task.js';
import { checkSubmission, expectedBy, valuesOf, withDefaults } from './submission.js';

/** Checks and sets what a person gives on completing or resolving a task. In a review, completing it casts their vote. */
export async function submit(
  { command, execution, task }: LockedTask,
  caller: Caller,
  variables: Variable[],
  { completes }: { completes: boolean },
): Promise<void> {
  const guarded = variables.some(({ type }) => type === TRANSIENT) && (await isGuarded(command));
  const { review } = command.instance;
  const expected = expectedBy(command.loaded.formAt(execution), review);
  const all = completes ? withDefaults(variables, expected.form, execution) : variables;
  checkSubmission(all, expected, {
    scope: execution,
    sealed: execution.process.sealed,
    review: !!review,
    guarded,
    partial: !completes,
  });
  if (!expected.fields) await requireNoOverwriting(command, execution, all);
  submitToTask(execution, caller.subject, all);
  if (!completes) return;

  const { decision, reason, ...others } = valuesOf(variables) ?? {};
  if (review && typeof decision === 'string' && typeof reason === 'string') {
    const voter = {
      subject: caller.subject,
      groups: [...caller.roles],
      at: new Date(execution.now).toISOString(),
    };
    const ticked = Object.keys(others).filter((name) => others[name] === true);
    review.votes.push({ taskId: task.id, taskName: task.name, decision, reason, ticked, ...voter });
  }
}
