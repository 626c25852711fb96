import type { Json, JsonObject } from '../json.js';
import type { Task } from '../stepper/task.js';

/** The effect by which the stepper has code run. */
export interface HandlerCall {
  type: 'call-handler';
  work: Work;
  instanceId: string;
  definitionId: string;
  elementId: string;
  businessKey: string | null;
  /** The same on every attempt at one pass of the activity, and new for the next pass. */
  idempotencyKey: string;
  variables: JsonObject;
  /** The names of those that belong to this element alone. */
  locals: string[];
  /** For a listener: what it heard, and the task if it is a task's. */
  event?: string;
  task?: Task;
}

export type Work =
  | { kind: 'handler'; name: string; fields: JsonObject; args: Json[] }
  | { kind: 'script'; source: string; storesGlobals?: boolean }
  | ({ kind: 'http' } & HttpRequest)
  | ({ kind: 'decision' } & DecisionReference)
  | { kind: 'business-days'; days: number; from: number };

export interface HttpRequest {
  method: string;
  url: string;
  headers: [name: string, value: string][];
  body: string | undefined;
  timeoutMs: number | undefined;
  followRedirects: boolean;
}

export interface DecisionReference {
  key: string;
  /** `nearest` is the one deployed with the model, or else the latest. */
  version: 'latest' | 'deployment' | 'nearest' | number;
}

/** What code has changed. The stepper applies it, so the code holds no reference into the instance. */
export interface Edits {
  variables?: JsonObject;
  locals?: JsonObject;
  transients?: JsonObject;
  removed?: string[];
  task?: Task;
}

export interface HandlerResult extends Edits {
  /** What it returned. */
  value: Json;
  /** The BPMN error that it threw instead. Its edits stand. */
  error?: { code: string; message: string };
}
