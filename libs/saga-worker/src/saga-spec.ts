import { log } from '@countersign/runtime';
import type { z } from 'zod';

export interface StepContext<Input> {
  /** The idempotency key of every step and undo. */
  correlationId: string;
  input: Input;
}

/**
 * Either function may be called again after it has succeeded, and beside an attempt that timed out. Throw for an
 * outage: `run` is tried five times, and `undo` without limit.
 */
export interface StepSpec<Input> {
  step: string;
  /** Returns `refuse(code)` to unwind the saga. A repeat must give the first answer. */
  run(context: StepContext<Input>): unknown;
  /** Also called when `run` never was, or is still going. From then on, `run` must refuse. */
  undo(context: StepContext<Input>): unknown;
}

export interface Approval {
  approval: string;
  /** The key of a deployed BPMN process whose tasks set `decision` to `approve` or `reject`. */
  model: string;
  /** How many different people must agree; one by default. */
  people?: number;
  /** With no decision by then, the saga unwinds. Three days by default. */
  deadlineMs?: number;
}

export interface SagaSpec<Input> {
  name: string;
  /** An object's schema. Countersign checks it, as JSON Schema, before it accepts a saga. */
  input: z.ZodType<Input>;
  /** The token subjects that may start it. */
  startableBy: string[];
  steps: (StepSpec<Input> | Approval)[];
}

export class Refused {
  constructor(readonly reason: string) {}
}

/**
 * A step's answer of no. The reason goes into Temporal's history and to the caller, so it is a code of up to 35
 * letters, digits, dots, hyphens and underscores. Anything else still refuses, as `MS03`: no reason given.
 */
export function refuse(reason: string): Refused {
  if (/^[\w.-]{1,35}$/.test(reason)) return new Refused(reason);
  log.warn(
    'a step was refused with free text, which is not passed on; give refuse() a code such as OUT-OF-STOCK',
  );
  return new Refused('MS03');
}
