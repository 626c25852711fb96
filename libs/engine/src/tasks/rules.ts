import { Roles, hasRole, type Caller } from '@countersign/auth';
import { excludedUsers, type Execution, type Task } from '@countersign/bpmn';
import { whyReadOnly } from '../access.js';
import type { WhyNot } from '../denial.js';
import type { Review } from './review.js';

/** An open task, with all that bears on who may act on it. */
export interface OpenTask {
  task: Task;
  /** Those whom the rule of different people keeps from it. */
  excluded: string[];
  review: Review | null;
}

export type Move =
  | { action: 'claim' | 'delegate'; assignee: string }
  | { action: 'assign'; assignee: string | null }
  | { action: 'unclaim' | 'resolve' | 'complete' };

/** The task after the move, or why it cannot be made. */
export function decide(open: OpenTask, caller: Caller, move: Move, now: number): Task | WhyNot {
  const { task } = open;
  const me = caller.subject;
  const handedTo = (assignee: string | null): Task => ({
    ...task,
    assignee,
    claimedAt: assignee === null ? null : now,
    ...(task.delegation && { owner: null, delegation: null }),
  });
  const barred = whyReadOnly(caller) ?? whyInitiator(open, me);
  if (barred) return barred;

  switch (move.action) {
    case 'claim': {
      const { assignee } = move;
      const whyNot =
        assignee === me ? whyNotWork(open, caller) : (whyNoSupervisor(caller) ?? whyNotFor(open, assignee));
      return whyNot ?? whyTaken(task, assignee) ?? (task.assignee ? task : handedTo(assignee));
    }
    case 'assign':
      return whyNoSupervisor(caller) ?? whyNotFor(open, move.assignee) ?? handedTo(move.assignee);
    case 'unclaim': {
      const holds = task.assignee === me || task.owner === me;
      const whyNot = task.assignee ? whyNoSupervisor(caller) : whyNotWork(open, caller);
      return (holds ? undefined : whyNot) ?? handedTo(null);
    }
    case 'delegate':
      return (
        whyNotFinish(open, caller) ??
        whyNotFor(open, move.assignee) ?? {
          ...task,
          owner: me,
          assignee: move.assignee,
          delegation: 'pending',
        }
      );
    case 'resolve':
      if (task.delegation !== 'pending')
        return { code: 'not-delegated', message: 'This task is not delegated.' };
      return (
        whyTaken(task, me) ??
        whyNotWork(open, caller) ?? { ...task, assignee: task.owner, delegation: 'resolved' }
      );
    case 'complete':
      return whyNotFinish(open, caller) ?? (task.assignee ? task : handedTo(me));
  }
}

/** Everybody who may not do a task, by name. */
export function barredFrom(execution: Execution, review: Review | null): string[] {
  return [...new Set([...excludedUsers(execution), ...(review?.initiator ? [review.initiator] : [])])];
}

/** Whether the caller has the task, or could take it. */
export function whyNotHold(open: OpenTask, caller: Caller): WhyNot | undefined {
  return whyReadOnly(caller) ?? whyNotWork(open, caller) ?? whyTaken(open.task, caller.subject);
}

/** Whether the caller may comment on it. Somebody who did an earlier step may, though they cannot do this one. */
export function whyNotContribute(open: OpenTask, caller: Caller): WhyNot | undefined {
  const barred = whyReadOnly(caller) ?? whyInitiator(open, caller.subject);
  return (
    barred ?? (hasRole(caller, Roles.supervisors) ? undefined : whyNotWork({ ...open, excluded: [] }, caller))
  );
}

function whyNotFinish(open: OpenTask, caller: Caller): WhyNot | undefined {
  const whyNot = whyNotWork(open, caller) ?? whyTaken(open.task, caller.subject);
  if (whyNot || open.task.delegation !== 'pending') return whyNot;
  return {
    code: 'delegated',
    message: 'This task was delegated to you: resolve it, and its owner completes it.',
  };
}

function whyNotWork(open: OpenTask, caller: Caller): WhyNot | undefined {
  const { task, review } = open;
  if (
    review &&
    (hasRole(caller, ...review.barredGroups) || (review.reviewers && !hasRole(caller, review.reviewers)))
  ) {
    return { code: 'not-reviewer', message: 'Your roles do not let you decide this review.' };
  }
  const whyNot = whyNotFor(open, caller.subject);
  if (whyNot || isOffered(open, caller)) return whyNot;
  const offeredTo = [...task.candidateGroups, ...task.candidateUsers].join(', ') || 'its assignee';
  return { code: 'not-candidate', message: `This task is for ${offeredTo}.` };
}

function isOffered({ task, review }: OpenTask, caller: Caller): boolean {
  const { candidateUsers, candidateGroups, assignee, owner } = task;
  const named = caller.subject === assignee || caller.subject === owner;
  if (candidateUsers.length + candidateGroups.length === 0) {
    return named || hasRole(caller, review ? Roles.compliance : Roles.modellers, Roles.supervisors);
  }
  // Nobody's groups are known until they act, so being handed a review does not make a person fit for it.
  return (named && !review) || candidateUsers.includes(caller.subject) || hasRole(caller, ...candidateGroups);
}

function whyNotFor(open: OpenTask, user: string | null): WhyNot | undefined {
  if (user === null || !open.excluded.includes(user)) return whyInitiator(open, user);
  return {
    code: 'different-person',
    message: `${user} took an earlier step, and this one needs a different person.`,
  };
}

function whyInitiator({ review }: OpenTask, user: string | null): WhyNot | undefined {
  if (review?.initiator !== user) return undefined;
  return { code: 'initiator', message: `${user} started what is under review, and cannot review it.` };
}

function whyTaken({ assignee }: Task, user: string): WhyNot | undefined {
  return assignee && assignee !== user ? { code: 'taken', message: `${assignee} has this task.` } : undefined;
}

function whyNoSupervisor(caller: Caller): WhyNot | undefined {
  if (hasRole(caller, Roles.supervisors)) return undefined;
  return {
    code: 'not-allowed',
    message: 'Only a supervisor gives a task to somebody else, or takes it from them.',
  };
}
