import type { HandlerCall, HandlerResult } from '../code/call.js';
import type { JsonObject } from '../json.js';
import type { FlowNode } from '../model.js';
import type { Job, Task, Token } from './state.js';

/** Stepping yields an effect, and is resumed with its result or has its failure thrown in. */
export type Steps<Result = void> = Generator<Effect, Result, HandlerResult | undefined>;

/** What the stepper cannot go on without. Savepoints nest. */
export type Effect = HandlerCall | { type: 'savepoint' | 'release-savepoint' | 'rollback-to-savepoint' };

/** What happened, in order. Changes are written together, once every token waits. */
export type Change = { instanceId: string; tokenId: number; node: FlowNode } & ChangeDetail;

export type ChangeDetail =
  | { type: 'process-started' | 'variables-set' | 'activity-started' }
  | { type: 'process-ended'; token: Token; endElementId: string | null; reason: string | null }
  /** `reason` says why it did not complete. */
  | { type: 'activity-ended'; startedAt: number; reason: string | null }
  | { type: 'task-created' | 'task-changed'; task: Task }
  | { type: 'task-ended'; task: Task; reason: string | null }
  | { type: 'job-added' | 'job-removed'; job: Job }
  | { type: 'saga-requested'; saga: string; key: string; input: JsonObject };
