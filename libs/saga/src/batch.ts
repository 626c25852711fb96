import type { Ending } from './host-activities.js';
import { workflowIdOf } from './names.js';

/** A batch is a saga of its own, whose members run a chunk at a time. The positions of a chunk are consecutive. */
export const CHUNK_SIZE = 1_000;

/** How often a long activity says that it lives. After five silent ones, another worker takes over. */
export const HEARTBEAT_MS = 1_000;

/** Both count from 1. */
export function chunkOf(position: number): number {
  return Math.ceil(position / CHUNK_SIZE);
}

export function batchSagaOf(saga: string): string {
  return `${saga}-file`;
}

export function chunkWorkflowId(batchSaga: string, batchId: string, chunk: number): string {
  return `${workflowIdOf(batchSaga, batchId)}/${chunk}`;
}

export interface ChunkKey {
  /** The batch's. */
  correlationId: string;
  chunk: number;
}

/** A chunk's result in Temporal Web. */
export interface ChunkTold {
  steps: string[];
  /** How many members went on in workflows of their own. */
  left: number;
}

/** Each may take long, and is safe to repeat and to run beside an earlier attempt. */
export interface BatchActivities {
  /** Gives each member a row of its own, or a reason why it gets none. */
  admitMembers: (input: { correlationId: string }) => Promise<void>;
  /** The chunks that have members to run now; or how long until some have; or the batch's ending. */
  findDueChunks: (input: {
    correlationId: string;
  }) => Promise<{ chunks: number[] } | { lookAgainInMs: number } | { ending: Ending }>;
  runChunk: (input: ChunkKey) => Promise<ChunkTold>;
  /** Stores a cancel that came through Temporal, for one chunk or for all. */
  cancelMembers: (input: { correlationId: string; chunk?: number }) => Promise<void>;
}
