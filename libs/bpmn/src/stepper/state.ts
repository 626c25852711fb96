import type { Json, JsonObject } from '../json.js';
import type { Task } from './task.js';

export type { Task };

/** All there is to know about a running root instance. It is plain JSON: a copy is a snapshot. Times are epoch ms. */
export interface InstanceState {
  lastTokenId: number;
  /** A tree. Its root is a process, and a token in a process or a sub-process is that one's child. */
  tokens: Record<number, Token>;
}

/** One visit to one element. */
export interface Token {
  id: number;
  parentId?: number;
  elementId: string;
  /** `arriving` and `leaving` last only while an async job is pending. */
  phase: 'arriving' | 'joining' | 'active' | 'leaving';
  /** The flow that it came by. */
  via?: string;
  startedAt?: number;
  /** Which visit to this activity it is, counting from 1. A visit that was rolled back does not count. */
  pass?: number;
  variables?: JsonObject;
  /** The declared types of variables whose JSON does not tell it, such as dates. */
  types?: Record<string, string>;
  process?: Process;
  task?: Task;
  jobs?: Job[];
  /** The saga that a receive task waits for. */
  awaits?: { key: string; resultVariable: string };
  /** Of a scope whose last token has gone: where that was. */
  endedAtElement?: string;
}

export interface Process {
  instanceId: string;
  definitionId: string;
  businessKey: string | null;
  /** Variables that nothing may set or hide. */
  sealed?: string[];
  passes: { elementId: string; count: number }[];
  /** Who has done which task, or started the process at which start event. */
  doneBy: { elementId: string; user: string }[];
  /** Sagas that were started, and whose results are not yet consumed. */
  sagas?: { key: string; elementId: string; result?: Json }[];
}

export type Job = Readonly<{
  id: string;
  kind: 'enter' | 'leave' | 'timer' | 'external';
  /** Of an external job, which a worker takes and the executor leaves alone. */
  topic?: string;
  /** A boundary event's timer is held by the token of its activity, so this may differ from the token's. */
  elementId: string;
  dueAt: number;
  /** For a cycle: the turns to come after this one, or null for no end. */
  cycle?: { every: string; remaining: number | null };
}>;
