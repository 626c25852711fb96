import type { Form } from '../forms/form.js';

/** What a task does, for those who inspect a model without running it. */
export interface TaskTraits {
  formKey?: string;
  /** The form that is written in the model itself. */
  form?: Form;
  /** The elements whose people may not do it. */
  differentFrom?: string[];
  /** The handler that does its work. A job calls it before it locks the instance. */
  handler?: string;
  /** The handlers that its task listeners call. */
  listenerHandlers?: string[];
  /** Its work may be slow, so a job does that too before it locks the instance. */
  callsOut?: boolean;
  /** It does something that a rollback cannot undo. */
  external?: boolean;
  /** Whether its work is given a key by which another system can tell a repeat. */
  idempotencyKey?: boolean;
  /** Its JavaScript. */
  script?: string;
  topic?: string;
  /** The decision that it asks for, or `*` if an expression chooses. */
  decisionKey?: string;
}
