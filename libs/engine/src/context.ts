import type { AuditTrail } from '@countersign/audit';
import type { JsonObject } from '@countersign/bpmn';
import type { Database, Transaction } from '@countersign/database';
import type { CallSlots } from './calls/call-slots.js';
import type { Handlers } from './calls/handlers.js';
import type { GroupCommit } from './commands/group-commit.js';
import type { InstanceLocks } from './commands/instance-locks.js';
import type { Changes } from './inbox/changes.js';
import type { Definitions } from './repository/definitions.js';
import type { StateStore } from './storage/state-store.js';
import type { Vote } from './tasks/review.js';

/** What every part of the engine is given. */
export interface EngineContext {
  changes: Changes;
  audit: AuditTrail;
  db: Database;
  definitions: Definitions;
  /** For starts, and for commands on the task whose id is given. */
  groups: GroupCommit<string>;
  handlers: Handlers;
  locks: InstanceLocks;
  questionGroups: readonly string[];
  sagas: SagaPort;
  slots: CallSlots;
  states: StateStore;
  /** Epoch milliseconds. */
  now: () => number;
}

/** How the engine speaks to sagas. Each call is made in the transaction of the command that caused it. */
export interface SagaPort {
  requestSaga(tx: Transaction, request: SagaRequest): void;
  reviewEnded(tx: Transaction, ended: ReviewEnded): Promise<void>;
}

export interface SagaRequest {
  rootId: string;
  /** The root began on a version that a second person had approved, or that ships. */
  approved: boolean;
  /** Names the instance, the send task and the pass. The result is delivered under it. */
  key: string;
  saga: string;
  input: JsonObject;
  /** The key of the process definition that asks. */
  model: string;
}

export interface ReviewEnded {
  instanceId: string;
  /** Undefined if it ended undecided. */
  outcome: string | undefined;
  votes: Vote[];
}
