/**
 * What a task's or a listener's `class` or `delegateExpression` names. What it returns goes to the `resultVariable`.
 * It may run more than once for one pass, so it sends `idempotencyKey` with whatever it asks of another system.
 * To end in a business error it throws a `BpmnError`.
 */
export type Handler = (context: HandlerContext) => unknown;

export interface HandlerContext extends Variables {
  instanceId: string;
  elementId: string;
  businessKey: string | null;
  /** The same on every attempt at one pass of the activity, and new for the next pass. */
  idempotencyKey: string;
  /** The model's `<field>` elements, evaluated. */
  fields: JsonObject;
  /** The arguments of `${bean.method(…)}`, for the handler `bean.method`. */
  args: Json[];
  /** Aborts when the engine gives up on this attempt. */
  signal: AbortSignal;
  execution: ExecutionApi;
  /** Only for a task's listener. */
  task?: TaskApi;
  data: Records;
  /** Commits the transaction so far. If the work then fails, its token waits as a dead letter. */
  commit: () => Promise<void>;
  /** Raises a signal in this transaction. */
  raise: (signal: string, variables?: JsonObject) => Promise<void>;
}

export interface Variables {
  /** Null if there is none. */
  getVariable: (name: string) => Json;
  getVariables: () => JsonObject;
  hasVariable: (name: string) => boolean;
  setVariable: (name: string, value: Json) => void;
  removeVariable: (name: string) => void;
  getVariableLocal: (name: string) => Json;
  setVariableLocal: (name: string, value: Json) => void;
  setVariables: (values: JsonObject) => void;
  /** It is not stored, and is gone after the next commit. */
  setTransientVariable: (name: string, value: Json) => void;
  getTransientVariable: (name: string) => Json;
}

export interface ExecutionApi extends Variables {
  getProcessInstanceId: () => string;
  getProcessDefinitionId: () => string;
  getProcessInstanceBusinessKey: () => string | null;
  getProcessBusinessKey: () => string | null;
  getCurrentActivityId: () => string;
  getEventName: () => string | null;
}

/** Dates are ISO 8601 text. */
export interface TaskApi extends ExecutionApi {
  getId: () => string;
  getTaskDefinitionKey: () => string;
  getName: () => string | null;
  setName: (name: string | null) => void;
  getDescription: () => string | null;
  setDescription: (description: string | null) => void;
  getAssignee: () => string | null;
  setAssignee: (user: string | null) => void;
  getOwner: () => string | null;
  setOwner: (user: string | null) => void;
  getPriority: () => number;
  setPriority: (priority: number) => void;
  getDueDate: () => string | null;
  setDueDate: (time: string | null) => void;
  getFollowUpDate: () => string | null;
  setFollowUpDate: (time: string | null) => void;
  addCandidateUser: (user: string) => void;
  addCandidateUsers: (users: string[]) => void;
  deleteCandidateUser: (user: string) => void;
  addCandidateGroup: (group: string) => void;
  addCandidateGroups: (groups: string[]) => void;
  deleteCandidateGroup: (group: string) => void;
}

/** Business records, in the engine's transaction. A record that is read stays locked until that ends. */
export interface Records {
  /** Resolves to the new record's id. */
  add: (type: string, record: JsonObject) => Promise<string>;
  get: (type: string, id: string) => Promise<JsonObject | null>;
  /** Those that contain `example`, oldest first. */
  find: (type: string, example?: JsonObject) => Promise<{ id: string; value: JsonObject }[]>;
  /** Replaces the fields that `changes` has, and resolves to the whole record. */
  update: (type: string, id: string, changes: JsonObject) => Promise<JsonObject>;
  /** Resolves to whether there was such a record. */
  remove: (type: string, id: string) => Promise<boolean>;
}

export type Json = string | number | boolean | null | Json[] | JsonObject;

export interface JsonObject {
  [member: string]: Json;
}
