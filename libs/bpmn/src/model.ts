import type { Action } from './code/read-code.js';
import type { TaskTraits } from './code/traits.js';
import type { EventDefinition } from './events/definition.js';
import type { Expression } from './expressions/expression.js';
import type { Scope } from './expressions/library.js';
import type { Condition } from './reading/condition.js';
import type { Mapping } from './reading/mapping.js';
import type { Passing } from './reading/passing.js';
import type { Retry } from './reading/retry.js';
import type { Steps } from './stepper/effects.js';
import type { Execution } from './stepper/execution.js';
import type { Job, Variable } from './stepper/state.js';

/** One executable process, compiled once and shared by all of its instances. */
export interface ProcessModel {
  key: string;
  name: string | null;
  documentation: string | null;
  starters: { users: string[]; groups: string[] };
  /** The process itself, as the outermost scope. */
  root: FlowNode;
  /** Where it begins if no trigger says otherwise. */
  start: FlowNode;
  /** Whether one transaction spans from wait to wait, or each activity commits alone. */
  transaction: 'segment' | 'activity';
  /** Every node at any depth, and `root`. */
  nodes: ReadonlyMap<string, FlowNode>;
}

export interface FlowNode {
  id: string;
  /** The element's name in XML, such as `userTask`. */
  type: string;
  name: string | null;
  line: number;
  scope: FlowNode | undefined;
  children: FlowNode[];
  incoming: Flow[];
  outgoing: Flow[];
  defaultFlow?: Flow;
  attachedTo?: FlowNode;
  boundaryEvents: FlowNode[];
  /** The start events of the event sub-processes that are directly in it. */
  eventStarts: FlowNode[];
  triggeredByEvent: boolean;
  event: EventDefinition | undefined;
  /** Of a boundary event, or the start of an event sub-process. */
  interrupts: boolean;
  /** The activity that undoes it. */
  compensator?: FlowNode;
  loop?: Loop | undefined;
  skip?: Expression | undefined;
  listeners: { start: Action[]; end: Action[] };
  /** The handlers that its execution listeners call, with those of the flows that leave it. */
  handlers: string[];
  asyncBefore: boolean;
  asyncAfter: boolean;
  /** Whether its jobs keep clear of the instance's other exclusive jobs. */
  exclusive: boolean;
  retry?: ((scope: Scope) => Retry) | undefined;
  optional: boolean;
  inputs: Mapping;
  outputs: Mapping;
  processor: Processor;
}

export interface Flow {
  id: string;
  source: FlowNode;
  target: FlowNode;
  condition?: Condition | undefined;
  listeners: Action[];
}

/** What makes an activity a multi-instance, or a loop. */
export interface Loop {
  sequential: boolean;
  /** The fewest instances with which it can complete, if the model says. */
  fewest: number | undefined;
  asyncBefore: { whole: boolean; each: boolean };
  asyncAfter: { whole: boolean; each: boolean };
  exclusive: boolean;
  body: Processor;
}

/** What is particular to one kind of element. The lifecycle that all of them share is in `stepper/lifecycle.ts`. */
export interface Processor {
  /** Does the work. Unless it calls `execution.complete()`, the token waits. By default it completes at once. */
  enter?(execution: Execution): Steps | undefined;
  /** Its work is done, and its token, task and local variables are still there. */
  exit?(execution: Execution): Steps | undefined;
  /** It is being interrupted, and its token, task and local variables are still there. */
  abort?(execution: Execution, reason: string): Steps | undefined;
  /** Answers `execution.notify(what)`. */
  notified?(execution: Execution, what: string): Steps | undefined;
  /** For a join: the tokens that go through together, or nothing while it must wait. */
  join?(waiting: Execution[]): Execution[] | undefined;
  /** The flows to take on leaving. By default, each whose condition holds. */
  choose?(execution: Execution): Steps<Flow[]>;
  /** A timer that it set for itself is due. By default that is its event happening. */
  timerFired?(execution: Execution, job: Job): Steps | undefined;
  /** A token in it is about to go. */
  childEnded?(execution: Execution, child: Execution): Steps | undefined;
  /** The last token in it has gone. By default it then completes. */
  emptied?(execution: Execution): Steps | undefined;
  readonly event?: EventDefinition | undefined;
  readonly interrupts?: boolean;
  /** Which variables an external worker gets, and which of its own are kept. By default, all. */
  readonly worker?: {
    given: Passing | undefined;
    /** The variables that the model names as this worker's to set. */
    targets: string[];
    taken: ((variables: Variable[], execution: Execution) => Variable[]) | undefined;
  };
  /** Runs once the whole graph is known, and returns what is wrong. */
  check?(node: FlowNode, model: ProcessModel): string[];
  /** What it does, for those who inspect a model without running it. */
  readonly traits?: Traits;
}

export interface Traits extends TaskTraits {
  startsSaga?: string;
  /** The key of the process that it calls, as written. */
  calls?: string;
  initiatorVariable?: string;
  /** Its token waits until a caller triggers it. */
  triggerable?: boolean;
}
