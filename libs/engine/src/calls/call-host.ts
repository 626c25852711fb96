import type { Execution, JsonObject } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';

export type RecordChange = 'add' | 'update' | 'remove';

/** What code can ask of the engine while it is being called. Once the call has ended, each of these throws. */
export interface CallHost {
  /** The segment's transaction and the caller's token. A job's handler holds neither until it first asks. */
  join(): Promise<{ tx: Transaction; execution: Execution }>;
  /** Commits the segment so far, with whatever has been set on the execution. */
  commit(): Promise<void>;
  /** What these two trigger runs in this transaction, when the call returns or commits. */
  raise(signal: string, variables: JsonObject): void;
  recordChanged(type: string, change: RecordChange, record: JsonObject): void;
}
