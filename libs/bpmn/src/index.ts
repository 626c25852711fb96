export { BpmnError } from '@countersign/handlers';
export type { DecisionReference, Edits, HandlerCall, HandlerResult, HttpRequest } from './code/call.js';
export { applyEdits } from './code/perform.js';
export type { HttpResponse } from './elements/http-task.js';
export { MAIL_HANDLER } from './elements/mail-task.js';
export { Pattern } from './forms/pattern.js';
export { checkedTask } from './stepper/task.js';
export { deliverSagaResult } from './elements/saga-tasks.js';
export { nextTurn, type Turn } from './events/schedule.js';
export { deliver } from './events/waiting.js';
export { startEvents } from './elements/scope.js';
export { Expression } from './expressions/expression.js';
export type { Scope } from './expressions/library.js';
export { Form, FormError } from './forms/form.js';
export { isJsonObject, type Json, type JsonObject } from './json.js';
export { LIMITS } from './limits.js';
export type { Flow, FlowNode, ProcessModel } from './model.js';
export { compile } from './reading/compile.js';
export { decodeText } from './reading/decode.js';
export { Reader, type ModelProblem } from './reading/reader.js';
export { XmlElement, XmlError } from './reading/xml.js';
export { DEFAULT_RETRY } from './reading/retry.js';
export { StepError } from './step-error.js';
export { markCheckpoint, passCheckpoint } from './stepper/checkpoint.js';
export {
  changeTask,
  fireJob,
  setSuspended,
  startProcess,
  submitToTask,
  type Start,
  type Variable,
} from './stepper/commands.js';
export { excludedUsers } from './stepper/different-people.js';
export type { Change, DefinitionWanted, Effect } from './stepper/effects.js';
export { Execution } from './stepper/execution.js';
export { cancel } from './stepper/ending.js';
export { Migration } from './stepper/migration.js';
export { moveTokens } from './stepper/move-tokens.js';
export { passedOver } from './stepper/passed-over.js';
export { Run, type RunContext } from './stepper/run.js';
export type { InstanceState, Job, Operation, Task, Token } from './stepper/state.js';
export { TRANSIENT } from './stepper/state.js';
export { step } from './stepper/step.js';
export { Tokens } from './stepper/tokens.js';
export { whyUnstorable } from './stepper/storable.js';
export { timeAt, timeAfter } from './time.js';
/** For tests, here and in the libraries that build on this one. */
export * as sketch from './testing/diagram.js';
