import type { Json, JsonObject } from '../json.js';

/** The effect by which the stepper has code run. */
export interface HandlerCall {
  type: 'call-handler';
  handler: string;
  instanceId: string;
  elementId: string;
  businessKey: string | null;
  /** The same on every attempt at one pass of the activity, and new for the next pass. */
  idempotencyKey: string;
  variables: JsonObject;
}

export interface HandlerResult {
  /** The variables that the handler set. */
  variables: JsonObject;
  /** What it returned. */
  value: Json;
}
