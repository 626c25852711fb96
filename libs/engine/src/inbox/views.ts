import { Roles, hasRole, type Caller } from '@countersign/auth';
import type { Bind } from '@countersign/database';
import { principal, principalsOf, sightOf, visibleTo } from '../access.js';
import type { Lane } from './lanes.js';

export const VIEWS = ['to-do', 'mine', 'groups', 'overdue', 'all'] as const;
export type View = (typeof VIEWS)[number];

/** Some of the open tasks: those in these lanes that pass these tests, which are SQL about the inbox row `q`. */
export interface Selection {
  lanes: Lane[];
  tests: ((bind: Bind) => string)[];
  /** One of the tests ends each lane at a deadline. */
  endsAtDeadline: boolean;
}

export function ownPrincipals(caller: Caller): string[] {
  return [principal.assignee(caller.subject), ...principalsOf(caller), principal.nobody];
}

/** `lanes` are at least the caller's own, and everybody's for the view `all`. */
export function select(view: View, caller: Caller, lanes: Lane[], now: Date): Selection {
  const sight = sightOf(caller);
  const candidacies = new Set(principalsOf(caller));
  const isMine = (lane: Lane) => lane.principal === principal.assignee(caller.subject);
  const isOffered = (lane: Lane) =>
    lane.principal === principal.nobody
      ? hasRole(caller, lane.review ? Roles.compliance : Roles.modellers, Roles.supervisors)
      : candidacies.has(lane.principal);
  const isSeen = (lane: Lane) => (lane.review ? sight.reviews : sight.others);
  const wanted = {
    mine: isMine,
    groups: isOffered,
    'to-do': (lane: Lane) => isMine(lane) || isOffered(lane),
    overdue: (lane: Lane) => isMine(lane) || isOffered(lane),
    all: (lane: Lane) => isMine(lane) || isOffered(lane) || isSeen(lane),
  };
  const selection: Selection = {
    lanes: lanes.filter(wanted[view]),
    tests: [],
    endsAtDeadline: view === 'overdue',
  };

  if (view === 'to-do' || view === 'overdue') selection.tests.push(notBarred(caller));
  if (view === 'overdue') selection.tests.push(dueBefore(now));
  // Being handed a review by name does not let a person see it.
  if (selection.lanes.some((lane) => isMine(lane) && lane.review && !sight.reviews)) {
    selection.tests.push(
      (bind) => `EXISTS (SELECT FROM tasks t JOIN instances i ON i.id = t.instance_id
        WHERE t.id = q.task_id AND ${visibleTo(caller, bind)} OFFSET 0)`,
    );
  }
  return selection;
}

export function notBarred({ subject }: Caller) {
  return (bind: Bind): string => `array_position(q.barred, ${bind(subject)}) IS NULL`;
}

function dueBefore(now: Date) {
  return (bind: Bind): string => `q.due_at < ${bind(now)}`;
}
