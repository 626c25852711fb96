import { BpmnError } from '@countersign/handlers';
import { catchSubscribed, planConditions, timerFired } from '../events/catching.js';
import { throwError } from '../events/propagation.js';
import { LIMITS } from '../limits.js';
import type { FlowNode } from '../model.js';
import { StepError } from '../step-error.js';
import type { Steps } from './effects.js';
import { cancel } from './ending.js';
import { Execution } from './execution.js';
import { activate, arrive, complete, execute, finish, leave } from './lifecycle.js';
import type { Run } from './run.js';
import type { Operation } from './state.js';
import { closeUndoPoint, heldBack, undoOptional } from './undo-points.js';

/** Works through the agenda until every token waits. After a `StepError` the run must be thrown away. */
export function* step(run: Run): Steps {
  if (run.state.suspended) {
    run.state.suspended = [...run.state.suspended, ...run.agenda.splice(0)];
    return;
  }
  const count = loopDetector();
  for (;;) {
    const operation = run.agenda.shift();
    if (!operation) {
      if (openJoins(run) || planConditions(run)) continue;
      if (run.undoPoints.length === 0) return;
      yield* closeUndoPoint(run);
      continue;
    }
    const execution = new Execution(run, operation.tokenId);
    // Something earlier on the agenda may have interrupted it.
    if (!execution.alive || heldBack(run, operation)) continue;
    const { node } = execution;
    try {
      if (operation.type === 'arrive') count(node);
      yield* performOrThrowToModel(operation, execution);
    } catch (cause) {
      const optional = yield* undoOptional(run);
      if (!optional?.alive) throw new StepError(node.id, cause);
      const reason = `Failed, and is optional: ${cause instanceof Error ? cause.message : String(cause)}`;
      for (const child of optional.children) cancel(child, reason);
      yield* finish(optional, reason);
    }
  }
}

function* performOrThrowToModel(operation: Operation, execution: Execution): Steps {
  try {
    yield* perform(operation, execution);
  } catch (error) {
    if (!(error instanceof BpmnError) || !execution.alive) throw error;
    yield* throwError(execution, error);
  }
}

function perform({ type, name = '', message, payload }: Operation, execution: Execution): Steps | [] {
  switch (type) {
    case 'arrive':
      return arrive(execution);
    case 'activate':
      return activate(execution);
    case 'execute':
      return execute(execution);
    case 'complete':
      return complete(execution);
    case 'leave':
      return leave(execution);
    case 'fire':
      return fire(execution, name);
    case 'catch':
      return catchSubscribed(execution, name, payload);
    case 'notify':
      return execution.processor.notified?.(execution, name) ?? [];
    case 'fail':
      throw new BpmnError(name, message);
  }
}

function* fire(holder: Execution, jobId: string): Steps {
  const { run, token } = holder;
  const job = token.jobs?.find(({ id }) => id === jobId);
  if (!job) throw new Error(`Token ${holder.id} does not hold job ${jobId}.`);
  holder.removeJobs((held) => held === job);
  run.triggerDepth = job.triggerDepth ?? 0;
  if (job.kind === 'timer') yield* timerFired(holder, job);
  else if (job.kind === 'resume') run.resume(job.operations ?? []);
  else if (job.operations) run.agenda.push(...job.operations);
  else run.plan(job.kind === 'enter' ? 'activate' : 'leave', holder);
}

function loopDetector(): (node: FlowNode) => void {
  const visits = new Map<FlowNode, number>();
  let total = 0;
  return (node) => {
    const times = (visits.get(node) ?? 0) + 1;
    visits.set(node, times);
    const bound = times > LIMITS.visitsPerCommand ? LIMITS.visitsPerCommand : LIMITS.stepsPerCommand;
    if (times > bound || ++total > bound) {
      throw new Error(`The process took ${bound} steps without waiting. Is there a loop?`);
    }
  };
}

/** Joins are looked at only when nothing else moves, since a token that ends elsewhere can open an inclusive one. */
function openJoins(run: Run): boolean {
  const gateways = new Map<string, Execution[]>();
  for (const scopeId of run.stirred) {
    for (const execution of run.with(`joining in ${scopeId}`)) {
      const key = `${scopeId} ${execution.token.elementId}`;
      const waiting = gateways.get(key) ?? [];
      waiting.push(execution);
      gateways.set(key, waiting);
    }
  }
  run.stirred.clear();
  for (const waiting of gateways.values()) {
    const [survivor, ...merged] = waiting[0]?.node.processor.join?.(waiting) ?? [];
    if (!survivor) continue;
    for (const execution of merged) run.removeToken(execution);
    run.stirred.add(survivor.token.parentId ?? 0);
    survivor.token.phase = 'active';
    run.plan('activate', survivor);
  }
  return run.agenda.length > 0;
}
