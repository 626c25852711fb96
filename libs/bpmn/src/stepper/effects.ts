import type { HandlerCall, HandlerResult } from '../code/call.js';
import type { JsonObject } from '../json.js';
import type { FlowNode } from '../model.js';
import type { Job, Operation, Subscription, Task, Token, Variable } from './state.js';

/** Stepping yields an effect, and is resumed with its result or has its failure thrown in. */
export type Steps<Result = void> = Generator<Effect, Result, HandlerResult | undefined>;

/** What the stepper cannot go on without. Savepoints nest. */
export type Effect =
  | HandlerCall
  | DefinitionWanted
  /** Commit what has been done, and if what follows fails, leave `resume` as a dead letter. */
  | { type: 'commit'; resume: Operation }
  /** Tell every other instance, and start what waits for it. This one has been told. */
  | { type: 'broadcast'; signal: string; payload: Variable[]; async: boolean; causeKey: string }
  | { type: 'savepoint' | 'release-savepoint' | 'rollback-to-savepoint' };

/** Load the definition that a call activity names, so that the run's context knows it. */
export interface DefinitionWanted {
  type: 'load-definition';
  callerId: string;
  key: string;
  version: 'latest' | 'same-deployment' | number;
  found(definitionId: string): void;
}

/** What happened, in order. Changes are written together, once every token waits. */
export type Change = { instanceId: string; tokenId: number; node: FlowNode } & ChangeDetail;

export type ChangeDetail =
  | { type: 'variables-set' | 'activity-started' }
  | { type: 'process-started'; token: Token; callerId: string | null; name?: string }
  | { type: 'process-ended'; token: Token; endElementId: string | null; reason: string | null }
  /** `reason` says why it did not complete. */
  | { type: 'activity-ended'; startedAt: number; reason: string | null }
  | { type: 'task-created' | 'task-changed'; task: Task }
  | { type: 'task-ended'; task: Task; reason: string | null }
  | { type: 'job-added' | 'job-removed'; job: Job }
  | { type: 'subscribed' | 'unsubscribed'; subscription: Subscription }
  | { type: 'saga-requested'; saga: string; key: string; input: JsonObject };
